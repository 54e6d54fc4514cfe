---
apiVersion: rover.windlass.dev/v1
kind: Revocation
metadata:
  creationTimestamp: "2026-12-30T06:22:17Z"
  generateName: shop--orders--leaky-
  generation: 1
  labels:
    windlass.dev/environment: exj2bnet6
    windlass.dev/revoked: c9b6b5763ff4ee821966d29587b013eb
  name: shop--orders--leaky-4wglt
  namespace: exj2bnet6
  resourceVersion: "1225"
  uid: 56f59dac-afcf-492d-bd34-f945d4901b63
spec:
  application: leaky
  at: "2026-12-30T06:22:17.254423Z"
  by: admin
  team: shop--orders
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:22:17Z"
    message: blocked in every zone
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:22:17Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
  zones:
  - gateway: true
    identityProvider: true
    name: main
---
apiVersion: rover.windlass.dev/v1
kind: Revocation
metadata:
  creationTimestamp: "2026-12-30T06:32:11Z"
  generation: 2
  labels:
    windlass.dev/environment: eeayg7gxc
    windlass.dev/revoked: a71e91480d4951eebd7fc795b52deabf
  name: r4131872250
  namespace: eeayg7gxc
  resourceVersion: "4861"
  uid: f03eba68-cba5-470d-ad4a-4d65b344afbc
spec:
  application: billing
  at: "2026-12-30T06:32:11.363075Z"
  by: admin
  lifted:
    at: "2026-12-30T06:32:17.108471Z"
    by: admin
    reason: mended
  team: shop--orders
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:32:12Z"
    message: lifted by admin
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:32:12Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 2
