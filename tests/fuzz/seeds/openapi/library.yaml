openapi: 3.1.0
servers:
  - url: https://{region}.example.com/v1
    variables: {region: {default: eu}}
paths:
  /books/{id}.{format}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: books/get
      tags: [books]
      parameters:
        - {name: "filter[year]", in: query, style: deepObject, schema: {type: object}}
        - {name: where, in: query, content: {application/json: {schema: {type: object}}}}
      responses: {200: {content: {text/csv: {}}}}
    put:
      deprecated: true
      servers: [{url: "https://write.example.com"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
  /covers/{+path}?size={size}&raw#upload:
    post:
      requestBody:
        content:
          multipart/form-data:
            encoding: {image: {contentType: image/png}}
            schema: {properties: {image: {type: string, format: binary}}}
  /copy: {$ref: "#/paths/~1books~1%7Bid%7D.%7Bformat%7D"}
  /circle: {$ref: "#/paths/~1circle"}
components:
  parameters:
    Id: {name: id, in: path, schema: {type: string}}
  schemas:
    Book:
      allOf:
        - {properties: {id: {type: string}, added: {readOnly: true}}}
        - {properties: {sequel: {$ref: "#/components/schemas/Book"}}}
