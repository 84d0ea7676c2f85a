openapi: 3.0.3
info: { title: Shop, version: 1.0 }
servers:
  - url: https://{region}.example.com/{base}/v1/
    variables:
      region: { default: eu }
      base: { default: api }
paths:
  /orders:
    get:
      summary: List the orders
      responses:
        200:
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [items, total, next]
                properties:
                  items: { type: array, maxItems: 12, items: { $ref: "#/components/schemas/Order" } }
                  total: { type: integer, minimum: 0 }
                  next: { type: string, nullable: true }
        default: { $ref: "#/components/responses/Problem" }
  /orders/{orderId}:
    get:
      summary: Read an order
      responses:
        "200":
          description: An order
          content:
            application/hal+json; charset=utf-8:
              schema: { $ref: "#/components/schemas/Order" }
components:
  responses:
    Problem:
      description: A failure
      content:
        application/problem+json:
          schema: { type: object, required: [detail], properties: { detail: { type: string } } }
  schemas:
    Order:
      type: object
      required: [id, status, country, pin]
      properties:
        id: &id { type: integer, minimum: 0, exclusiveMinimum: true }
        status: { type: string, enum: [open, paid, void] }
        country: { type: string, enum: [NO, SE] }
        note: { type: string, maxLength: 40, nullable: true, example: Café au lait }
        pin: { type: string, writeOnly: true }
        batch:
          <<: *id
          maximum: 99
        replaces: { $ref: "#/components/schemas/Order" }
    Unused: { type: string }
