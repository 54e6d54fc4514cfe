---
apiVersion: delivery.windlass.dev/v1
kind: ReferenceGrant
metadata:
  creationTimestamp: "2026-12-30T06:33:37Z"
  generation: 1
  labels:
    windlass.dev/environment: dmteob4dx
  name: dkjk3bfzg--release--componentversion
  namespace: dmteob4dx
  resourceVersion: "6863"
  uid: e1f51739-6689-4661-b4ad-4cc761ddf1f3
spec:
  from:
  - group: delivery.windlass.dev
    kind: Release
    namespace: dkjk3bfzg
  to:
  - group: delivery.windlass.dev
    kind: ComponentVersion
