---
apiVersion: delivery.windlass.dev/v1
kind: ReleaseBinding
metadata:
  annotations:
    windlass.dev/owner: Profile/dznabsgcp/shop
  creationTimestamp: "2026-12-30T06:25:29Z"
  generation: 1
  labels:
    windlass.dev/environment: dznabsgcp
    windlass.dev/owner: a9a2fa806cd3ada76d90e2f4ec9eac8b
    windlass.dev/release: 962be485fc50b04a8240495fb99e1b11
    windlass.dev/target: a3c4fffce3799f0c746f896c019b8d0a
  name: shop-edge-9e3f8b44
  namespace: dznabsgcp
  resourceVersion: "2345"
  uid: d6f9ed98-352a-4156-9fa3-05fdd68f07a7
spec:
  releaseRef:
    name: shop
  targetRef:
    name: edge
