---
apiVersion: organization.windlass.dev/v1
kind: Team
metadata:
  creationTimestamp: "2026-12-30T06:38:07Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: ezwcylg2q
  name: shop--orders
  namespace: ezwcylg2q
  resourceVersion: "12422"
  uid: 89afe7e6-317e-4ebf-8545-28263b880dc3
spec:
  approvers:
    oidcGroups:
    - oidc:security
  category: Customer
  email: orders@example.com
  group: shop
  members:
  - email: ann@example.com
    name: ann@example.com
  - email: bob@example.com
    name: bob@example.com
  name: orders
  serviceAccounts:
  - name: deployer
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:08Z"
    message: the team works in namespace ezwcylg2q--shop--orders
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:08Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  membersDigest: 1370f5b0284bd96acba0a0752e63be47
  namespace: ezwcylg2q--shop--orders
  observedGeneration: 2
---
apiVersion: organization.windlass.dev/v1
kind: Team
metadata:
  creationTimestamp: "2026-12-30T06:28:03Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 4
  labels:
    windlass.dev/environment: escfnpxjo
  name: shop--web
  namespace: escfnpxjo
  resourceVersion: "1823"
  uid: 43511ffd-cf82-41d7-892c-f3b861cb5381
spec:
  category: Customer
  description: The word is still there.
  email: web@example.com
  group: shop
  members:
  - email: cleo@example.com
    name: cleo@example.com
  name: web
  secret: rotate
  tokenRevision: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:19Z"
    message: the team works in namespace escfnpxjo--shop--web
    observedGeneration: 4
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:04Z"
    message: ""
    observedGeneration: 4
    reason: Done
    status: "False"
    type: Processing
  membersDigest: b11b6ad3e195b530c96c9f94774644c4
  namespace: escfnpxjo--shop--web
  observedGeneration: 4
---
apiVersion: organization.windlass.dev/v1
kind: Team
metadata:
  creationTimestamp: "2026-12-30T06:28:03Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: escfnpxjo
  name: shop--orders
  namespace: escfnpxjo
  resourceVersion: "1651"
  uid: e4776ae8-bfd2-4a2d-ada8-24b2112c509c
spec:
  category: Infrastructure
  email: orders@example.com
  group: shop
  members:
  - email: ann@example.com
    name: ann@example.com
  - email: bob@example.com
    name: bob@example.com
  name: orders
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:18Z"
    message: the team works in namespace escfnpxjo--shop--orders
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:04Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  membersDigest: 1370f5b0284bd96acba0a0752e63be47
  namespace: escfnpxjo--shop--orders
  observedGeneration: 2
