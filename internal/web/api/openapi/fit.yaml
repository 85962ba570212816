paths:
  /fit:
    post:
      operationId: fit
      summary: Fit rules of choice to people's responses, as `settle fit` does
      description: Give one of `factors`, `pairs` and `world`. Check each fit's `converged`.
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [table]
              properties:
                table: {$ref: "#/components/schemas/Source"}
                separator: {type: string}
                decimal: {type: string}
                encoding: {type: string}
                sheet: {type: string}
                skip: {type: integer}
                no_header: {type: boolean}
                missing: {$ref: "#/components/schemas/Names"}
                factors: {$ref: "#/components/schemas/Names"}
                pairs: {type: boolean}
                world: {$ref: "#/components/schemas/Source"}
                response: {type: string}
                count: {type: string}
                trials: {type: string}
                absent: {type: string}
                by: {type: string}
                ask: {type: string}
                models: {type: array, items: {type: string, enum: [flmp, weighted, additive, single, saturated]}}
                lapse: {type: boolean}
                seed: {$ref: "#/components/schemas/Seed"}
      responses:
        "200":
          description: The fits. The command's manual lists the other keys.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content:
            application/json:
              schema:
                type: object
                required: [fits, run]
                properties:
                  factors: {$ref: "#/components/schemas/Names"}
                  responses: {$ref: "#/components/schemas/Names"}
                  fits:
                    type: array
                    items:
                      type: object
                      required: [model, converged]
                      properties:
                        model: {type: string}
                        log_likelihood: {type: number, nullable: true}
                        aic: {type: number, nullable: true}
                        bic: {type: number, nullable: true}
                        converged: {type: boolean}
                        goodness_of_fit: {type: object}
                        parameters:
                          type: array
                          items:
                            type: object
                            properties:
                              name: {type: string}
                              value: {type: number, nullable: true}
                              low: {type: number, nullable: true}
                              high: {type: number, nullable: true}
                              status: {type: string}
                  policies: {type: array, items: {type: object}}
                  run: {$ref: "#/components/schemas/Run"}
        default: {$ref: "#/components/responses/Problem"}
