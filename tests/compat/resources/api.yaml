---
apiVersion: api.windlass.dev/v1
kind: Api
metadata:
  annotations:
    windlass.dev/owner: ApiSpecification/egq2263k3--shop--orders/shop-orders-v1
  creationTimestamp: "2026-12-30T06:22:49Z"
  generation: 2
  labels:
    windlass.dev/environment: egq2263k3
    windlass.dev/owner: 7cc1ab87a80ec43884dd34349da050ca
    windlass.dev/path-root: 8d9001d32c6a703d95921a77115050f3
  name: shop-orders-v1
  namespace: egq2263k3
  resourceVersion: "1353"
  uid: ef58ec0b-84c9-4ae8-bc09-8655174d5982
spec:
  active: true
  basePath: /shop/orders/v1
  category: other
  oauth2Scopes:
  - read
  - write
  specification:
    name: shop-orders-v1
    namespace: egq2263k3--shop--orders
  team: shop--orders
  version: "1.0"
