---
apiVersion: admin.windlass.dev/v1
kind: Environment
metadata:
  creationTimestamp: "2026-12-30T06:20:29Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: dev
  name: dev
  namespace: dev
  resourceVersion: "439"
  uid: 4031a5e0-04dc-4131-a244-fe685556b4f6
spec:
  approvals:
    reminders:
    - before: 720h
      repeat: 168h
    - before: 168h
      repeat: 24h
    signals: Simple
  deletionProtection: None
  notifications:
    smtp:
      from: windlass@example.com
      host: 127.0.0.1
      port: 28289
      security: None
  realmName: dev
  teamTokens:
    serverUrl: http://127.0.0.1:23200
    zone: local
  temporalUI: http://127.0.0.1:26912/namespaces/default
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:20:29Z"
    message: ready for Zones, Groups and Teams
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:20:29Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: admin.windlass.dev/v1
kind: Environment
metadata:
  creationTimestamp: "2026-12-30T06:34:26Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: edgvinl4a
  name: edgvinl4a
  namespace: edgvinl4a
  resourceVersion: "7897"
  uid: 529d7fe5-fb69-45f7-86fa-6a61a6cd0179
spec:
  approvals:
    expireAfter: 8640h0m0s
    reminders:
    - before: 720h
      repeat: 168h
    - before: 168h
      repeat: 24h
    signals: None
  deletionProtection: Refuse
  realmName: edgvinl4a
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:34:26Z"
    message: ready for Zones, Groups and Teams
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:34:26Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: admin.windlass.dev/v1
kind: Environment
metadata:
  creationTimestamp: "2026-12-30T06:29:33Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: evhebb5em
  name: evhebb5em
  namespace: evhebb5em
  resourceVersion: "3107"
  uid: c2efcfba-5a3c-4cc8-a19e-564fbfc9e2dd
spec:
  approvals:
    reminders:
    - before: 720h
      repeat: 168h
    - before: 168h
      repeat: 24h
    signals: Simple
  deletionProtection: Approval
  realmName: evhebb5em
  temporalUI: http://127.0.0.1:26912/namespaces/default
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:29:33Z"
    message: ready for Zones, Groups and Teams
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:29:33Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 2
---
apiVersion: admin.windlass.dev/v1
kind: Environment
metadata:
  creationTimestamp: "2026-12-30T06:33:02Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: e2phkhitj
  name: e2phkhitj
  namespace: e2phkhitj
  resourceVersion: "6063"
  uid: 52192822-39a8-49fe-ae51-d9ecc5381061
spec:
  approvals:
    expireAfter: 15s
    pendingTimeout: 2s
    reminders:
    - before: 12s
    signals: Simple
  deletionProtection: None
  notifications:
    smtp:
      from: windlass@example.com
      host: 127.0.0.1
      port: 28289
      security: None
  realmName: e2phkhitj
  temporalUI: http://127.0.0.1:26912/namespaces/default
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:33:03Z"
    message: ready for Zones, Groups and Teams
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:33:03Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 2
---
apiVersion: admin.windlass.dev/v1
kind: Environment
metadata:
  creationTimestamp: "2026-12-30T06:36:57Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-30T06:37:21Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 3
  labels:
    windlass.dev/environment: eyfor2azy
  name: eyfor2azy
  namespace: eyfor2azy
  resourceVersion: "11177"
  uid: 9d039b16-9a50-4ae1-b41a-f77b18c6c009
spec:
  approvals:
    reminders:
    - before: 720h0m0s
      repeat: 168h0m0s
    - before: 168h0m0s
      repeat: 24h0m0s
    signals: All
  deletionProtection: None
  realmName: eyfor2azy
  temporalUI: http://127.0.0.1:26912/namespaces/default
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:37:22Z"
    message: waiting for Team shop--orders to be deleted
    observedGeneration: 3
    reason: SubResourceNotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:37:22Z"
    message: ""
    observedGeneration: 3
    reason: SubResourceNotReady
    status: "True"
    type: Processing
  observedGeneration: 3
