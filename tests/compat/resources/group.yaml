---
apiVersion: organization.windlass.dev/v1
kind: Group
metadata:
  creationTimestamp: "2026-12-30T06:22:41Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: egq2263k3
  name: shop
  namespace: egq2263k3
  resourceVersion: "1323"
  uid: 465b4da8-0d94-4e43-a0dc-f8283f2167bf
spec:
  description: ""
  displayName: Shop
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:22:42Z"
    message: ready for Teams
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:22:42Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
