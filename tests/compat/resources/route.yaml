---
apiVersion: gateway.windlass.dev/v1
kind: Route
metadata:
  annotations:
    windlass.dev/owner: Rover/ei27rd625--shop--orders/prices
  creationTimestamp: "2026-12-30T06:38:24Z"
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
    windlass.dev/owner: 24d443dc94b5fd28bac4abe349ff6209
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop--orders--shop-prices-v1
  namespace: ei27rd625--main
  resourceVersion: "12522"
  uid: 0673dcca-0543-45e3-95f4-3decbcdc50b0
spec:
  backend:
    headers:
      add:
      - 'X-Shop: main'
      remove:
      - X-Debug
    limit:
      limits:
        hour: 1000
        second: 50
    upstreams:
    - url: http://127.0.0.1:28129/stable
      weight: 90
    - url: http://127.0.0.1:28129/canary
      weight: 10
  consumerLimits:
    default:
      limits:
        hour: 5
  hopHost: 127.0.0.1
  hopKey:
    name: hop-key
    namespace: ei27rd625--main
  hostnames:
  - 127.0.0.1
  paths:
  - /ei27rd625-main/shop/prices/v1
  type: primary
  via:
  - http://127.0.0.1:44987
---
apiVersion: gateway.windlass.dev/v1
kind: Route
metadata:
  annotations:
    windlass.dev/owner: Rover/emokp7mrb--shop--orders/stock
  creationTimestamp: "2026-12-30T06:28:09Z"
  generation: 7
  labels:
    windlass.dev/environment: emokp7mrb
    windlass.dev/owner: b1f47bcae39a58097f6ea8b53af61ae7
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop--orders--stock-v1
  namespace: emokp7mrb--main
  resourceVersion: "1698"
  uid: ec8e9427-b083-46d6-8261-811d35f4f630
spec:
  backend:
    upstreams:
    - url: http://127.0.0.1:28129
  consumerLimits:
    overrides:
    - consumer: shop--web--stock-twin
      limits:
        hour: 2
  hopHost: 127.0.0.1
  hopKey:
    name: hop-key
    namespace: emokp7mrb--main
  hostnames:
  - 127.0.0.1
  paths:
  - /emokp7mrb-main/stock/v1
  probed: true
  type: primary
---
apiVersion: gateway.windlass.dev/v1
kind: Route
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
  name: remote.3b8057ebf618b1d2266bf0e660daf149
  namespace: epq7hhwz5--edge
  resourceVersion: "3644"
  uid: 6802c4db-333e-4987-8bb9-60ce03e32962
spec:
  backend:
    authorization:
      name: organization-e256d1f7b0fd054683639c01f0cec1c2
      namespace: epq7hhwz5--main
    upstreams:
    - url: http://127.0.0.1:41545/esnyaric7-main/shop/orders/v1
  hopHost: 127.0.0.1
  hopKey:
    name: hop-key
    namespace: epq7hhwz5--main
  type: primary
---
apiVersion: gateway.windlass.dev/v1
kind: Route
metadata:
  annotations:
    windlass.dev/owner: Rover/ei27rd625--shop--orders/breaker
  creationTimestamp: "2026-12-30T06:38:34Z"
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
    windlass.dev/owner: 8b869c521e996e2dc9f391878f9fa913
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop--orders--breaker-v1
  namespace: ei27rd625--main
  resourceVersion: "12778"
  uid: 9349b4cd-6e7d-43f6-bdcb-076227c02e23
spec:
  backend:
    circuitBreaker: true
    upstreams:
    - url: http://127.0.0.1:46301
  hostnames:
  - 127.0.0.1
  paths:
  - /ei27rd625-main/breaker/v1
  type: primary
