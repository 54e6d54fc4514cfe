---
apiVersion: delivery.windlass.dev/v1
kind: Component
metadata:
  annotations:
    windlass.dev/owner: Registry/fleet/local
  creationTimestamp: "2026-12-30T06:29:44Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: fleet
    windlass.dev/owner: dd62f33922e7b500241a76f6369a4d59
  name: podinfo
  namespace: fleet
  resourceVersion: "2806"
  uid: a145155d-bc29-470f-b0b2-35a3d6113a22
spec:
  registry: 127.0.0.1:25048
  repository: charts/podinfo
  scheme: http
