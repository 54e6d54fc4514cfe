---
apiVersion: gateway.windlass.dev/v1
kind: ConsumeRoute
metadata:
  annotations:
    windlass.dev/owner: Rover/ei27rd625--shop--web/idp-own
  creationTimestamp: "2026-12-30T06:38:25Z"
  generation: 1
  labels:
    windlass.dev/case: 8bbe9c3311a1f6f500ab1ea5b3275c14
    windlass.dev/environment: ei27rd625
    windlass.dev/owner: 29320c6cddbf8d653c6623e1951cbe62
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: main--idp-own--idp-v1
  namespace: ei27rd625--shop--web
  resourceVersion: "12545"
  uid: 3c0a1ee4-19c0-4e3f-8be9-0472f5c9c491
spec:
  approval:
    name: shop--web--idp-own--idp-v1
    namespace: ei27rd625--shop--orders
  authorization:
    name: subscription-8e9f32a9adc7f4f3c28e3f033649a6ac
    namespace: ei27rd625--main
  consumerName: shop--web--idp-own
  entry: true
  externalIDP:
    tokenEndpoint: http://127.0.0.1:40129
    tokenRequest: client_secret_basic
  homeZone: main
  route:
    name: shop--orders--idp-v1
    namespace: ei27rd625--main
  scopes:
  - mine
---
apiVersion: gateway.windlass.dev/v1
kind: ConsumeRoute
metadata:
  annotations:
    windlass.dev/owner: Rover/ei27rd625--shop--web/shaped-own
  creationTimestamp: "2026-12-30T06:38:33Z"
  generation: 1
  labels:
    windlass.dev/case: 11d5b139f34011333d2db41ac481ede8
    windlass.dev/environment: ei27rd625
    windlass.dev/owner: 56a26bb4712b8476909282bb89e733e0
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: main--shaped-own--shaped-v1
  namespace: ei27rd625--shop--web
  resourceVersion: "12716"
  uid: 1bcc23e6-3d9d-4b0a-8028-434dd2c9a1f3
spec:
  approval:
    name: shop--web--shaped-own--shaped-v1
    namespace: ei27rd625--shop--orders
  consumerName: shop--web--shaped-own
  entry: true
  headers:
    add:
    - x-mine:1
    - x-debug:1
    - x_team:mine
    remove:
    - x-noise
  homeZone: main
  route:
    name: shop--orders--shaped-v1
    namespace: ei27rd625--main
---
apiVersion: gateway.windlass.dev/v1
kind: ConsumeRoute
metadata:
  annotations:
    windlass.dev/owner: Rover/epq7hhwz5--shop--web/storefront
  creationTimestamp: "2026-12-30T06:30:54Z"
  generation: 1
  labels:
    windlass.dev/environment: epq7hhwz5
    windlass.dev/owner: 0e80bb82b251a12268bc27f1cb868622
    windlass.dev/team: shop--web
    windlass.dev/zone: edge
  name: edge--remote.3b8057ebf618b1d2266bf0e660daf149
  namespace: epq7hhwz5--shop--web
  resourceVersion: "3645"
  uid: 00b588b9-1d07-4b1a-b3d9-50853b27f78f
spec:
  consumerName: shop--web--storefront
  homeZone: main
  hop: true
  organization: acme
  route:
    name: remote.3b8057ebf618b1d2266bf0e660daf149
    namespace: epq7hhwz5--edge
