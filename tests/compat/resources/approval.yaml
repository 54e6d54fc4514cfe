---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/dev--shop--web/storefront
  creationTimestamp: "2026-12-30T06:29:32Z"
  generation: 9
  labels:
    windlass.dev/case: e7aadd3624c4019ef1cd23b92255fc8e
    windlass.dev/environment: dev
    windlass.dev/owner: bbcf5832ec14baf07af4e279036c60ac
  name: shop--web--storefront--shop-orders-v1
  namespace: dev--shop--orders
  resourceVersion: "3094"
  uid: 768be376-a765-47d1-a18f-a171d7991b4d
spec:
  action: subscribe
  announced:
    decisions: 3
    requestState: Granted
    revision: 1
    state: Granted
  decider:
    application: orders
    teamEmail: orders@example.com
    teamName: shop--orders
  decisions:
  - action: Allow
    at: "2026-12-30T06:29:38.702884Z"
    by: ann@example.com
    name: signal-bbea6c0c388136db
    resultingState: Granted
    revision: 1
    unverified: true
  - action: Suspend
    at: "2026-12-30T06:29:39.693215Z"
    by: bob@example.com
    name: suspend-8pgqf
    resultingState: Suspended
    revision: 1
  - action: Resume
    at: "2026-12-30T06:29:41.252680Z"
    by: ann@example.com
    name: resume-ghnw2
    resultingState: Granted
    revision: 1
  inForce:
    revision: 1
    terms:
      resource: /shop/orders/v1
      scopes:
      - read
  requested:
    revision: 1
    state: Granted
    terms:
      resource: /shop/orders/v1
      scopes:
      - read
  requester:
    application: storefront
    teamEmail: web@example.com
    teamName: shop--web
  state: Granted
  strategy: Simple
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: storefront
    namespace: dev--shop--web
  withdrawn: true
---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/eeayg7gxc--shop--orders/billing
  creationTimestamp: "2026-12-30T06:31:48Z"
  generation: 4
  labels:
    windlass.dev/case: 94f1b1575da173b3aa3b8a5d92590480
    windlass.dev/environment: eeayg7gxc
    windlass.dev/owner: a71e91480d4951eebd7fc795b52deabf
  name: shop--orders--billing--shop.cart.changed.v1
  namespace: eeayg7gxc--shop--web
  resourceVersion: "4823"
  uid: 5d142dba-1134-434c-ac25-213da668640b
spec:
  action: subscribe
  announced:
    decisions: 1
    requestState: Rejected
    revision: 1
    state: Rejected
  decider:
    application: cart
    teamEmail: web@example.com
    teamName: shop--web
  decisions:
  - action: Deny
    at: "2026-12-30T06:32:15.683477Z"
    by: admin
    name: d2909575555
    resultingState: Rejected
    revision: 1
  requested:
    revision: 1
    state: Rejected
    terms:
      resource: shop.cart.changed.v1
  requester:
    application: billing
    teamEmail: orders@example.com
    teamName: shop--orders
  state: Rejected
  strategy: Simple
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: billing
    namespace: eeayg7gxc--shop--orders
---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/eyfor2azy--shop--web/storefront
  creationTimestamp: "2026-12-30T06:37:09Z"
  generation: 4
  labels:
    windlass.dev/case: e7aadd3624c4019ef1cd23b92255fc8e
    windlass.dev/environment: eyfor2azy
    windlass.dev/owner: 27aef4897e65eadcdb9d37b8e7120952
  name: shop--web--storefront--shop-orders-v1
  namespace: eyfor2azy--shop--orders
  resourceVersion: "11014"
  uid: fad6d085-25ec-4f7d-a1f4-c41ea2a60004
spec:
  action: subscribe
  announced:
    decisions: 1
    requestState: Semigranted
    revision: 1
    state: Semigranted
  decider:
    application: orders
    teamEmail: orders@example.com
    teamName: shop--orders
  decisions:
  - action: Allow
    at: "2026-12-30T06:37:10.626781Z"
    by: ann@example.com
    name: allow-sjzz7
    resultingState: Semigranted
    revision: 1
  requested:
    revision: 1
    state: Semigranted
    terms:
      resource: /shop/orders/v1
  requester:
    application: storefront
    teamEmail: web@example.com
    teamName: shop--web
  state: Semigranted
  strategy: FourEyes
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: storefront
    namespace: eyfor2azy--shop--web
---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/e3lj7ad6m--shop--web/storefront
  creationTimestamp: "2026-12-30T06:26:12Z"
  generation: 2
  labels:
    windlass.dev/case: e7aadd3624c4019ef1cd23b92255fc8e
    windlass.dev/environment: e3lj7ad6m
    windlass.dev/owner: e2515959a8677b89292f01ea806461f5
  name: shop--web--storefront--shop-orders-v1
  namespace: e3lj7ad6m--shop--orders
  resourceVersion: "3080"
  uid: 15909ca4-9992-4a5f-9b08-a21208423b32
spec:
  action: subscribe
  announced:
    requestState: Pending
    revision: 1
    state: Pending
  decider:
    application: orders
    teamEmail: orders@example.com
    teamName: shop--orders
  requested:
    revision: 1
    state: Pending
    terms:
      resource: /shop/orders/v1
  requester:
    application: storefront
    teamEmail: web@example.com
    teamName: shop--web
  state: Pending
  strategy: Simple
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: storefront
    namespace: e3lj7ad6m--shop--web
---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/ef3co65dy--shop--web/storefront
  creationTimestamp: "2026-12-30T06:41:41Z"
  generation: 7
  labels:
    windlass.dev/case: e7aadd3624c4019ef1cd23b92255fc8e
    windlass.dev/environment: ef3co65dy
    windlass.dev/owner: 4372fd0e87d8bc70729e3e7a5c43dcf0
  name: shop--web--storefront--shop-orders-v1
  namespace: ef3co65dy--shop--orders
  resourceVersion: "1765"
  uid: da17955d-f58a-44a6-ae3a-3607e84bb016
spec:
  action: subscribe
  announced:
    decisions: 1
    remindedAt: "2026-12-30T06:41:47Z"
    requestState: Granted
    revision: 1
    state: Expired
  decider:
    application: orders
    teamEmail: orders@example.com
    teamName: shop--orders
  decisions:
  - action: Allow
    at: "2026-12-30T06:41:44.365508Z"
    by: ann@example.com
    name: allow-sclws
    resultingState: Granted
    revision: 1
  expiresAt: "2026-12-30T06:41:59Z"
  inForce:
    revision: 1
    terms:
      resource: /shop/orders/v1
  requested:
    revision: 1
    state: Granted
    terms:
      resource: /shop/orders/v1
  requester:
    application: storefront
    teamEmail: web@example.com
    teamName: shop--web
  state: Expired
  strategy: Simple
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: storefront
    namespace: ef3co65dy--shop--web
---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/ee6xbijxv--shop--web/storefront
  creationTimestamp: "2026-12-30T06:32:06Z"
  generation: 3
  labels:
    windlass.dev/case: e7aadd3624c4019ef1cd23b92255fc8e
    windlass.dev/environment: ee6xbijxv
    windlass.dev/owner: b07b023a3b60fbddbec911acf8452d44
  name: shop--web--storefront--shop-orders-v1
  namespace: ee6xbijxv--shop--orders
  resourceVersion: "4726"
  uid: 179e6acf-402f-40eb-bbac-8ec5b7ebb406
spec:
  action: subscribe
  announced:
    decisions: 1
    requestState: Granted
    revision: 1
    state: Suspended
  decider:
    application: orders
    teamEmail: orders@example.com
    teamName: shop--orders
  decisions:
  - action: Suspend
    at: "2026-12-30T06:32:10.333709Z"
    by: ann@example.com
    name: suspend-2jtxg
    resultingState: Suspended
    revision: 1
  inForce:
    revision: 1
    terms:
      resource: /shop/orders/v1
  requested:
    revision: 1
    state: Granted
    terms:
      resource: /shop/orders/v1
  requester:
    application: storefront
    teamEmail: web@example.com
    teamName: shop--web
  state: Suspended
  strategy: Auto
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: storefront
    namespace: ee6xbijxv--shop--web
---
apiVersion: approval.windlass.dev/v1
kind: Approval
metadata:
  annotations:
    windlass.dev/owner: Rover/e2phkhitj--shop--web/late
  creationTimestamp: "2026-12-30T06:33:19Z"
  generation: 5
  labels:
    windlass.dev/case: e7aadd3624c4019ef1cd23b92255fc8e
    windlass.dev/environment: e2phkhitj
    windlass.dev/owner: f9ae36988984d710f84185016cd74c44
  name: shop--web--late--shop-orders-v1
  namespace: e2phkhitj--shop--orders
  resourceVersion: "6265"
  uid: dcf02374-308e-43ce-9d79-3e0e1ea4952b
spec:
  action: subscribe
  announced:
    requestState: Rejected
    revision: 1
    state: Rejected
  decider:
    application: orders
    teamEmail: orders@example.com
    teamName: shop--orders
  requested:
    revision: 1
    state: Rejected
    terms:
      resource: /shop/orders/v1
  requester:
    application: late
    teamEmail: web@example.com
    teamName: shop--web
  state: Rejected
  strategy: Simple
  target:
    apiVersion: rover.windlass.dev/v1
    kind: Rover
    name: late
    namespace: e2phkhitj--shop--web
  timedOut: true
