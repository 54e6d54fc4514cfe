---
apiVersion: notification.windlass.dev/v1
kind: Notification
metadata:
  annotations:
    notification.windlass.dev/made: "2026-12-30T06:32:52Z"
    notification.windlass.dev/sent: evzby5xja/ops
  creationTimestamp: "2026-12-30T06:32:58Z"
  generation: 2
  labels:
    windlass.dev/environment: evzby5xja
  name: outage
  namespace: evzby5xja
  resourceVersion: "5788"
  uid: f746457e-1258-40c7-b824-8bb87fed4c03
spec:
  channels:
  - name: hidden
    namespace: evzby5xja
  properties:
    what: "<i>\"x\"</i>\r\nBcc: eve@example.com"
    where: evzby5xja
  purpose: onboarded
  sender:
    name: Ann
    type: User
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:33:01Z"
    message: 'channel hidden: 127.0.0.1 is a loopback, link-local, private or cluster-internal
      host; use another, or ask an administrator to add it to spec.allowedUpstreams
      of Zone of environment evzby5xja; retrying'
    observedGeneration: 2
    reason: Error
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:33:01Z"
    message: ""
    observedGeneration: 2
    reason: Error
    status: "True"
    type: Processing
  observedGeneration: 2
  states:
    evzby5xja/hidden:
      errorMessage: 127.0.0.1 is a loopback, link-local, private or cluster-internal
        host; use another, or ask an administrator to add it to spec.allowedUpstreams
        of Zone of environment evzby5xja
      sent: false
      timestamp: "2026-12-30T06:33:01Z"
    evzby5xja/ops:
      sent: true
      timestamp: "2026-12-30T06:32:58Z"
---
apiVersion: notification.windlass.dev/v1
kind: Notification
metadata:
  annotations:
    notification.windlass.dev/made: "2026-12-30T06:28:04Z"
    notification.windlass.dev/sent: escfnpxjo--shop--orders/shop--orders--mail
    windlass.dev/owner: Team/escfnpxjo/shop--orders
  creationTimestamp: "2026-12-30T06:28:04Z"
  generation: 1
  labels:
    windlass.dev/environment: escfnpxjo
    windlass.dev/owner: 12c66161392e0b11839a85b9827783c6
  name: onboarded.973bcd97130e6752
  namespace: escfnpxjo--shop--orders
  resourceVersion: "1235"
  uid: 8d8568f6-dd0e-450d-8a7a-3f3ac04b6e14
spec:
  properties:
    environment: escfnpxjo
    group: shop
    members:
    - email: ann@example.com
      name: ann@example.com
    - email: bob@example.com
      name: bob@example.com
    team: orders
  purpose: onboarded
  sender:
    name: Windlass
    type: System
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:04Z"
    message: sent to escfnpxjo--shop--orders/shop--orders--mail
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:04Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
  states:
    escfnpxjo--shop--orders/shop--orders--mail:
      sent: true
      timestamp: "2026-12-30T06:28:04Z"
