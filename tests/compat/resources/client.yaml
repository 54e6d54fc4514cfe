---
apiVersion: identity.windlass.dev/v1
kind: Client
metadata:
  annotations:
    windlass.dev/owner: Rover/egq2263k3--shop--orders/announcer
  creationTimestamp: "2026-12-30T06:22:51Z"
  generation: 1
  labels:
    windlass.dev/environment: egq2263k3
    windlass.dev/owner: ba26d579a704a38485bdd3e7d5cf0196
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop--orders--announcer--main
  namespace: egq2263k3--shop--orders
  resourceVersion: "1383"
  uid: 85334879-9a57-4a75-a8ba-999d46a81c94
spec:
  clientId: shop--orders--announcer
  secretName: announcer-credentials
