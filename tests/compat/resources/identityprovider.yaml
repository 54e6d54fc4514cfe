---
apiVersion: identity.windlass.dev/v1
kind: IdentityProvider
metadata:
  annotations:
    windlass.dev/owner: Zone/dev/local
  creationTimestamp: "2026-12-30T06:20:34Z"
  generation: 1
  labels:
    windlass.dev/environment: dev
    windlass.dev/owner: 65ed8ac706344c86a820349473f49426
  name: local
  namespace: dev--local
  resourceVersion: "447"
  uid: 3620dc06-15f9-44ad-bd84-f3c7022c37cb
spec:
  adminUrl: http://127.0.0.1:27436
