---
apiVersion: api.windlass.dev/v1
kind: ApiExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/ei27rd625--shop--orders/idp
  creationTimestamp: "2026-12-30T06:38:24Z"
  generation: 2
  labels:
    windlass.dev/environment: ei27rd625
    windlass.dev/owner: 277361acef43edf5d9e0a743e00b6cde
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: idp-v1
  namespace: ei27rd625--shop--orders
  resourceVersion: "12533"
  uid: df6bc4af-122d-4b6b-93a6-d2c1b5ce9f57
spec:
  apiBasePath: /idp/v1
  application: idp
  approval:
    strategy: Auto
    trustedTeams:
    - shop--orders
  externalIDP:
    tokenEndpoint: http://127.0.0.1:40129
    tokenRequest: client_secret_basic
  routed: true
  scopes:
  - theirs
  visibility: Enterprise
  zone: main
---
apiVersion: api.windlass.dev/v1
kind: ApiExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/emokp7mrb--shop--orders/stock
  creationTimestamp: "2026-12-30T06:28:09Z"
  generation: 10
  labels:
    windlass.dev/environment: emokp7mrb
    windlass.dev/owner: b1f47bcae39a58097f6ea8b53af61ae7
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: stock-v1
  namespace: emokp7mrb--shop--orders
  resourceVersion: "1704"
  uid: 777bc1dc-f68f-4636-9d3c-0f5eac389d68
spec:
  apiBasePath: /stock/v1
  application: stock
  approval:
    strategy: Auto
    trustedTeams:
    - shop--orders
  failoverZones:
  - west
  proxyZones:
  - east
  - twin
  routed: true
  visibility: Enterprise
  zone: main
---
apiVersion: api.windlass.dev/v1
kind: ApiExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/edgvinl4a--shop--billing/invoices
  creationTimestamp: "2026-12-30T06:35:01Z"
  generation: 2
  labels:
    windlass.dev/environment: edgvinl4a
    windlass.dev/owner: 8319dae157d79eed548158d54cacda4f
    windlass.dev/team: shop--billing
    windlass.dev/zone: main
  name: invoices-v1
  namespace: edgvinl4a--shop--billing
  resourceVersion: "8539"
  uid: 60a2bf20-b276-47ff-8a7f-baa0b5b7fa74
spec:
  apiBasePath: /invoices/v1
  application: invoices
  approval:
    strategy: Simple
    trustedTeams:
    - shop--billing
  routed: true
  visibility: Zone
  zone: main
---
apiVersion: api.windlass.dev/v1
kind: ApiExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/eyfor2azy--shop--orders/orders
  creationTimestamp: "2026-12-30T06:37:08Z"
  generation: 2
  labels:
    windlass.dev/environment: eyfor2azy
    windlass.dev/owner: e3ed8c6d83b15e421c8def221946e573
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop-orders-v1
  namespace: eyfor2azy--shop--orders
  resourceVersion: "10967"
  uid: bb2bf610-5171-4755-a07b-cf2241a19ae5
spec:
  apiBasePath: /shop/orders/v1
  application: orders
  approval:
    strategy: FourEyes
    trustedTeams:
    - shop--orders
  routed: true
  visibility: Enterprise
  zone: main
---
apiVersion: api.windlass.dev/v1
kind: ApiExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/e4rrfsxoh--phoenix--firebirds/rover-echo-v1
  creationTimestamp: "2026-12-30T06:29:09Z"
  generation: 2
  labels:
    windlass.dev/environment: e4rrfsxoh
    windlass.dev/owner: 28f3056ca0d95008c5d4cf6ec09e0367
    windlass.dev/team: phoenix--firebirds
    windlass.dev/zone: main
  name: phoenix-echo-v1
  namespace: e4rrfsxoh--phoenix--firebirds
  resourceVersion: "2234"
  uid: 30767235-a05a-42e6-8fb6-061602a0ae86
spec:
  apiBasePath: /phoenix/echo/v1
  application: rover-echo-v1
  approval:
    strategy: Auto
    trustedTeams:
    - phoenix--firebirds
  routed: true
  scopes:
  - read
  visibility: World
  zone: main
