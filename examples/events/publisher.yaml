# The orders team announces each order. Subscribers that ask for no scope never see who placed it.
apiVersion: rover.windlass.dev/v1
kind: EventSpecification
metadata:
  name: shop-order-placed-v1
  namespace: dev--shop--orders
spec:
  type: shop.order.placed.v1
  version: 1.0.0
  description: A customer has placed an order.
  specification: |
    {
      "type": "object",
      "required": ["order", "total"],
      "properties": {
        "order": {"type": "string"},
        "total": {"type": "number", "minimum": 0},
        "customer": {"type": "string"}
      }
    }
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: checkout
  namespace: dev--shop--orders
spec:
  zone: local
  exposures:
    - event:
        eventType: shop.order.placed.v1
        approval:
          strategy: Auto
        scopes:
          - name: default
            trigger:
              responseFilter: {mode: Exclude, paths: [customer]}
