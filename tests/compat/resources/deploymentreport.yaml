---
apiVersion: delivery.windlass.dev/v1
kind: DeploymentReport
metadata:
  annotations:
    windlass.dev/owner: Target/dccyfkreq/edge
  creationTimestamp: "2026-12-30T06:35:56Z"
  generation: 1
  labels:
    windlass.dev/environment: dccyfkreq
    windlass.dev/owner: a9ae00d0b37fdaa9c573de759881fe38
  name: edge
  namespace: dccyfkreq
  resourceVersion: "9407"
  uid: bf5f4e2d-474c-49fb-895c-2a754d04d59f
spec:
  releases:
  - at: "2026-12-30T06:34:58Z"
    health: Healthy
    message: Flux says so
    revision: 7c46496d436d
    uniqueName: shop
