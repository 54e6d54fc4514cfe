---
apiVersion: event.windlass.dev/v1
kind: EventConfig
metadata:
  creationTimestamp: "2026-12-30T06:34:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: edgvinl4a
  name: edgvinl4a
  namespace: edgvinl4a--main
  resourceVersion: "8115"
  uid: d5ca4b2e-3f00-4d1e-9577-0747b012c5b5
spec:
  local:
    admin:
      url: nats://127.0.0.1:21853
    publishEventUrl: http://127.0.0.1:26018
    replicas: 1
    retention: 168h
  mesh:
    fullMesh: false
    zoneNames:
    - edge
  zone:
    name: main
    namespace: edgvinl4a
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:34:42Z"
    message: events are on, in the broker of Zone main
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:34:28Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  eventStore:
    name: main
    namespace: edgvinl4a--main
  observedGeneration: 1
  publishUrl: http://127.0.0.1:33187/next/horizon/events/v1
  voyagerUrl: http://127.0.0.1:33187/next/horizon/subscriptions/v1
---
apiVersion: event.windlass.dev/v1
kind: EventConfig
metadata:
  creationTimestamp: "2026-12-30T06:36:18Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eu35y7ixx
  name: eu35y7ixx
  namespace: eu35y7ixx--edge
  resourceVersion: "9926"
  uid: 4e3adf8d-f4f9-4d83-98bc-4d49a4461fb7
spec:
  proxy:
    targetZone:
      name: main
  zone:
    name: edge
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:21Z"
    message: events are on, in the broker of Zone main
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:19Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  eventStore:
    name: edge
    namespace: eu35y7ixx--edge
  observedGeneration: 1
  publishUrl: http://127.0.0.1:39085/eu35y7ixx-edge/horizon/events/v1
  voyagerUrl: http://127.0.0.1:39085/eu35y7ixx-edge/horizon/subscriptions/v1
