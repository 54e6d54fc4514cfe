# An OpenAPI document needs no wrapping. The path of its first server is the API's base path.
openapi: 3.0.3
info:
  title: Stock
  version: 1.0.0
servers:
  - url: https://api.example.com/shop/stock-levels/v1
paths: {}
components:
  securitySchemes:
    oauth2:
      type: oauth2
      flows:
        clientCredentials:
          tokenUrl: https://login.example.com/token
          scopes:
            read: Read stock levels.
