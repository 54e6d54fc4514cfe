---
apiVersion: rover.windlass.dev/v1
kind: ApiSpecification
metadata:
  creationTimestamp: "2026-12-30T06:34:31Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: edgvinl4a
    windlass.dev/path-root: 8d9001d32c6a703d95921a77115050f3
  name: shop-orders-v1
  namespace: edgvinl4a--shop--orders
  resourceVersion: "8009"
  uid: 7782c8fb-0655-41f5-9d15-cb1d625da5f0
spec:
  basepath: /shop/orders/v1
  category: other
  scopes:
  - read
  - write
  specification: '{"info":{"title":"shop-orders-v1","version":"1.4.0"},"openapi":"3.0.3","paths":{},"servers":[{"url":"/shop/orders/v1"}]}'
  version: 1.4.0
  xvendor: false
status:
  basePath: /shop/orders/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:34:32Z"
    message: /shop/orders/v1 belongs to team shop--orders
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:34:32Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
  version: 1.4.0
