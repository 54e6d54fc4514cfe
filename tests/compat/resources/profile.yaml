---
apiVersion: delivery.windlass.dev/v1
kind: Profile
metadata:
  creationTimestamp: "2026-12-30T06:25:30Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: doty26da4
    windlass.dev/release: 066baeb4f9df6ebd6a3cc26c1a27eaa2
  name: shop
  namespace: doty26da4
  resourceVersion: "2706"
  uid: 4a6e9253-951f-48b4-ae50-58599af5a782
spec:
  maxUnbind: 10
  releaseRef:
    name: shop
  rollout:
    stages:
    - maxUnavailable: 100%
      name: canary
      selector:
        matchLabels:
          stage: canary
      timeout: 30m
    - approval: Simple
      maxUnavailable: 50%
      name: early
      selector:
        matchLabels:
          stage: early
      timeout: 30m
    - maxUnavailable: 100%
      name: rest
      timeout: 30m
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:25:32Z"
    message: 30 Targets are bound
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:25:32Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  matchedTargets: 30
  observedGeneration: 2
---
apiVersion: delivery.windlass.dev/v1
kind: Profile
metadata:
  creationTimestamp: "2026-12-30T06:37:53Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: d7fzcstnq
    windlass.dev/release: 21740347bb4d7e35640b662d2692674f
  name: shop
  namespace: d7fzcstnq
  resourceVersion: "11844"
  uid: 7caff9c0-d391-496b-9fcf-eec80070fbae
spec:
  maxUnbind: 10
  releaseRef:
    name: shop
  targetSelector:
    matchLabels:
      ring: canary
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:37:53Z"
    message: 1 Targets are bound
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:37:53Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  matchedTargets: 1
  observedGeneration: 1
