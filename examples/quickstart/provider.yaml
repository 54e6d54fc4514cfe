# The orders team registers an API and exposes it. One of them must approve each subscriber.
apiVersion: rover.windlass.dev/v1
kind: ApiSpecification
metadata:
  name: orders-v1
  namespace: dev--shop--orders
spec:
  specification: |
    openapi: 3.0.3
    info:
      title: Orders
      version: 1.0.0
    servers:
      - url: https://api.example.com/shop/orders/v1
    paths:
      /{id}:
        get:
          parameters:
            - {name: id, in: path, required: true, schema: {type: string}}
          responses:
            "200": {description: The order.}
    components:
      securitySchemes:
        oauth2:
          type: oauth2
          flows:
            clientCredentials:
              tokenUrl: https://login.example.com/token
              scopes:
                read: Read orders.
                write: Place orders.
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: orders
  namespace: dev--shop--orders
spec:
  zone: local
  exposures:
    - api:
        basePath: /shop/orders/v1
        upstreams:
          - url: ${WINDLASS_ECHO_URL}/orders
        approval:
          strategy: Simple
