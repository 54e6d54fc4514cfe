---
apiVersion: gateway.windlass.dev/v1
kind: Gateway
metadata:
  annotations:
    windlass.dev/owner: Zone/dev/local
  creationTimestamp: "2026-12-30T06:20:31Z"
  generation: 1
  labels:
    windlass.dev/environment: dev
    windlass.dev/owner: 65ed8ac706344c86a820349473f49426
  name: local
  namespace: dev--local
  resourceVersion: "445"
  uid: 831acf8a-ab26-44ff-b3a1-026fd325df85
spec:
  adminUrl: http://127.0.0.1:31077
  guarded: true
  hostnames:
  - 127.0.0.1
  prefixes:
  - ""
  url: http://127.0.0.1:22188
