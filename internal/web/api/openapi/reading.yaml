paths:
  /read:
    post:
      operationId: read
      summary: Perceive a word, as `settle read` does
      description: A key that does not apply to the model is refused. Check `settled` before using a Bayesian network's estimates.
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ReadRequest"}}}
      responses:
        "200":
          description: The likeliest words and letters. Under ia1981, `network` is a response probability.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content:
            application/json:
              schema:
                allOf:
                  - {$ref: "#/components/schemas/Posterior"}
                  - type: object
                    required: [stimulus, shown, reader]
                    properties:
                      stimulus: {type: string}
                      shown: {type: array, description: As noise and exposure left them., items: {$ref: "#/components/schemas/FeatureValues"}}
                      response: {type: string}
                      cycles_to_threshold: {type: integer}
                      reader: {type: object, description: The options as resolved.}
        default: {$ref: "#/components/responses/Problem"}
  /course:
    post:
      operationId: course
      summary: Follow the leading words and letters over time, as `settle read --plot` draws them
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ReadRequest"}}}
      responses:
        "200":
          description: The time course.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content:
            application/json:
              schema:
                type: object
                required: [seed, measure, series]
                properties:
                  seed: {type: integer}
                  measure: {type: string, enum: [activation, share of chains]}
                  threshold: {type: number, description: "The activation at which ia1981 recognises a word, if any word rose."}
                  series:
                    type: array
                    items:
                      type: object
                      required: [variable, state, activations]
                      properties:
                        variable: {type: string}
                        state: {type: string}
                        activations: {type: array, description: From cycle 0., items: {type: number}}
        default: {$ref: "#/components/responses/Problem"}
  /stimulus:
    post:
      operationId: stimulus
      summary: Check a stimulus, and list its positions and features
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [stimulus]
              properties:
                stimulus: {type: string}
                lexicon: {$ref: "#/components/schemas/Source"}
                fonts: {$ref: "#/components/schemas/Fonts"}
      responses:
        "200":
          description: What it takes to draw the stimulus, and to write it again with other features.
          headers: {Settle-Warning: {$ref: "#/components/headers/Warning"}}
          content:
            application/json:
              schema:
                type: object
                required: [features, positions, separator, mask]
                properties:
                  features:
                    type: array
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string}
                        stroke: {type: array, description: "x1, y1, x2, y2 on a grid from 0 to 2, y down.", items: {type: number}}
                  positions:
                    type: array
                    items:
                      type: object
                      required: [text, plain, changed]
                      properties:
                        text: {type: string, description: "As typed, without its braces."}
                        font: {type: string, description: Named in its braces.}
                        plain: {$ref: "#/components/schemas/FeatureValues"}
                        changed: {$ref: "#/components/schemas/FeatureValues"}
                  separator: {type: string, description: What goes between positions.}
                  font: {type: string, description: Named at the end.}
                  mask: {$ref: "#/components/schemas/FeatureValues"}
        default: {$ref: "#/components/responses/Problem"}
  /script:
    post:
      operationId: checkScript
      summary: Check a lexicon or fonts, each by itself
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                lexicon: {$ref: "#/components/schemas/Source"}
                fonts: {$ref: "#/components/schemas/Fonts"}
      responses:
        "200": {description: Each can be read., content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Fonts:
      description: Each is rumelhart-siple (the default), lowercase, spoken or a file.
      type: array
      maxItems: 4
      items: {$ref: "#/components/schemas/Source"}
    FeatureValues: {type: string, pattern: "^[01?]+$", description: "For each feature: 1 if present, 0 if absent, ? if unseen."}
    ReadRequest:
      description: The lexicon is english (the default), spoken or a file.
      type: object
      additionalProperties: false
      required: [stimulus]
      properties:
        stimulus: {type: string, example: "WOR[KR]"}
        lexicon: {$ref: "#/components/schemas/Source"}
        fonts: {$ref: "#/components/schemas/Fonts"}
        model: {type: string, default: multinomial, enum: [multinomial, boltzmann, ia1981]}
        letter_accuracy: {type: number, default: 0.99}
        feature_accuracy: {type: array, description: "One value, or one for each position.", items: {type: number}}
        nonwords: {type: number}
        word_inhibition: {type: number}
        letter_inhibition: {type: number}
        rescaled: {type: boolean}
        parameters: {type: object, description: As --set., additionalProperties: {type: number}}
        no_context: {type: boolean}
        exposure: {type: number, description: "The chance that a feature is seen; in ia1981, the cycles until the stimulus ends."}
        noise: {type: array, description: "One value, or one for each position.", items: {type: number}}
        mask: {type: boolean}
        cycles: {type: integer, default: 40, maximum: 200}
        top: {type: integer, default: 10, description: Negative for all.}
        method: {type: string, default: both, enum: [both, network, exact]}
        updates: {type: string, default: auto, enum: [auto, pool, block, tempered, mean-field]}
        temperature: {type: number, default: 1}
        tolerance: {type: number, default: 0.01}
        timeout_seconds: {type: number, default: 60}
        seed: {$ref: "#/components/schemas/Seed"}
