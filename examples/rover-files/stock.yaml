# yaml-language-server: $schema=../../docs/schemas/rover.schema.json
apiVersion: tcp.ei.telekom.de/v1
kind: Rover
metadata:
  name: stock
spec:
  zone: local
  exposures:
    - basePath: /shop/stock-levels/v1
      upstream: ${WINDLASS_ECHO_URL}/stock
      approval: SIMPLE
---
apiVersion: tcp.ei.telekom.de/v1
kind: Rover
metadata:
  name: restock
spec:
  zone: local
  subscriptions:
    - basePath: /shop/stock-levels/v1
      security:
        oauth2:
          scopes: [read]
