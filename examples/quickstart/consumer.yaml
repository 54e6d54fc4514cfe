# The web team asks to read orders. Its credentials appear in the Secret storefront-credentials.
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: storefront
  namespace: dev--shop--web
spec:
  zone: local
  subscriptions:
    - api:
        basePath: /shop/orders/v1
        security:
          m2m:
            scopes: [read]
