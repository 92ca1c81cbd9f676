openapi: 3.0.3
paths:
  /a:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded: {schema: {properties: {f: {format: binary}}}}
          multipart/form-data: {schema: {properties: {f: {type: string, format: binary}}}}
    put:
      requestBody:
        content:
          application/json:
            schema:
              required: [a]
              properties:
                a: {allOf: [{enum: [1, "2", null]}, {type: integer, enum: [1], default: "1"}]}
                b: {type: string, pattern: '^\d[a-z]\u00e9(?:x|\.)+$', maxLength: 3, example: x}
                c: {oneOf: [{$ref: "#/C"}, {nullable: true, enum: [null]}, {type: boolean}]}
                d: {allOf: [{items: {minimum: 1}}, {items: {$ref: "#/C"}, uniqueItems: true}]}
                e: {allOf: [{prefixItems: [{const: 1}]}, {prefixItems: [{type: number}]}]}
                f: {allOf: [{$ref: "#/C"}, {required: [y], additionalProperties: {type: string}}]}
C:
  required: [x]
  additionalProperties: {maxLength: 1}
  anyOf: [{required: [z]}, {properties: {x: {$ref: "#/C"}, id: {readOnly: true}}}]
