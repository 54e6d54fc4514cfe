# An API with two upstreams, two rate limits and a header of its own, and an application that calls it.
apiVersion: rover.windlass.dev/v1
kind: ApiSpecification
metadata:
  name: prices-v1
spec:
  specification: |
    openapi: 3.0.3
    info: {title: Prices, version: 1.0.0}
    servers: [{url: "https://api.example.com/shop/prices/v1"}]
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: prices
spec:
  zone: local
  exposures:
    - api:
        basePath: /shop/prices/v1
        upstreams:
          - url: ${WINDLASS_ECHO_URL}/stable
            weight: 90
          - url: ${WINDLASS_ECHO_URL}/canary
            weight: 10
        traffic:
          rateLimit:
            provider:
              limits: {second: 50, hour: 1000}
            consumers:
              default:
                limits: {hour: 5}
        transformation:
          request:
            headers:
              remove: [X-Debug]
              add: ["X-Shop: main"]
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: basket
spec:
  zone: local
  ipRestrictions:
    allow: [127.0.0.0/8]
  subscriptions:
    - api:
        basePath: /shop/prices/v1
