paths:
  /yaml:
    post:
      operationId: yaml
      summary: Give a model as YAML
      description: A YAML file keeps its own text. The limit is 2 MiB.
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [model]
              properties:
                model: {$ref: "#/components/schemas/Source"}
      responses:
        "200":
          description: The text that edits apply to.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Editable"}}}
        default: {$ref: "#/components/responses/Problem"}
  /sheets:
    post:
      operationId: sheets
      summary: List a variable's table, factors, biases and weights
      description: The numbers are spelled as in the YAML. A page has at most 64 rows.
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [model, variable]
              properties:
                model: {$ref: "#/components/schemas/Source"}
                variable: {type: string}
                page: {type: integer, default: 0, description: One past the end gives the last.}
      responses:
        "200":
          description: One page.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Sheets"}}}
        default: {$ref: "#/components/responses/Problem"}
  /edit:
    post:
      operationId: edit
      summary: Change one row of a sheet
      description: The rest of the YAML stays as typed, or else there is a warning. Probabilities must sum to 1.
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [model, variable, sheet, row, values]
              properties:
                model: {$ref: "#/components/schemas/Source"}
                variable: {type: string}
                sheet: {type: integer}
                row: {type: integer}
                values: {type: array, items: {type: string}, example: ["0.25", "3/4"]}
      responses:
        "200":
          description: The edited model.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Editable"}}}
        default: {$ref: "#/components/responses/Problem"}
  /convert:
    post:
      operationId: convert
      summary: Write a model in a file format, as `settle convert` does
      description: A file that is in that format already comes back unchanged.
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [model, name]
              properties:
                model: {$ref: "#/components/schemas/Source"}
                name: {type: string, description: Its extension gives the format., example: asia.bif}
      responses:
        "200":
          description: The model, and for UAI any file of evidence.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversion"}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Editable:
      type: object
      required: [name, text, converted]
      properties:
        name: {type: string}
        text: {type: string}
        converted: {type: boolean, description: The file was not YAML.}
    Sheets:
      type: object
      required: [converted, page, pages, sheets]
      properties:
        converted: {type: boolean}
        page: {type: integer}
        pages: {type: integer}
        sheets:
          type: array
          items:
            type: object
            required: [sheet, kind, given, columns, first, rows]
            properties:
              sheet: {type: integer}
              kind: {type: string, enum: [conditional, factor, log-factor, noisy-or, biases, weights]}
              of: {type: string, description: The variable whose states are the columns.}
              given: {$ref: "#/components/schemas/Names"}
              columns: {$ref: "#/components/schemas/Names"}
              first: {type: integer, description: The index of the first row on this page.}
              rows:
                type: array
                items:
                  type: object
                  required: [given, values]
                  properties:
                    given: {$ref: "#/components/schemas/Names"}
                    values: {type: array, items: {type: string}}
                    implied: {type: boolean, description: "By a default row, or by being left out."}
    Conversion:
      type: object
      required: [files, unchanged]
      properties:
        files: {type: array, items: {$ref: "#/components/schemas/Source"}}
        unchanged: {type: boolean}
