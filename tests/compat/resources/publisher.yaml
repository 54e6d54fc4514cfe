---
apiVersion: pubsub.windlass.dev/v1
kind: Publisher
metadata:
  annotations:
    windlass.dev/owner: Rover/eu35y7ixx--shop--orders/orders
  creationTimestamp: "2026-12-30T06:36:34Z"
  generation: 1
  labels:
    windlass.dev/environment: eu35y7ixx
    windlass.dev/owner: f05461190bd75bf9f14f2bc1181fa0b2
    windlass.dev/team: shop--orders
    windlass.dev/zone: east
  name: east--shop.order.shipped.v1
  namespace: eu35y7ixx--shop--orders
  resourceVersion: "10382"
  uid: eb5644ad-e013-4ee5-8a6c-8d1fef832add
spec:
  eventStore:
    name: east
    namespace: eu35y7ixx--east
  source:
    environment: eu35y7ixx
    eventType: shop.order.shipped.v1
    name: windlass_eu35y7ixx_main_shop-order-shipped-v1_1382611dddcea1d2
    team: shop--orders
    zone: main
  stream:
    environment: eu35y7ixx
    eventType: shop.order.shipped.v1
    name: windlass_eu35y7ixx_east_shop-order-shipped-v1_6e609c214d7b8427
    team: shop--orders
    zone: east
---
apiVersion: pubsub.windlass.dev/v1
kind: Publisher
metadata:
  annotations:
    windlass.dev/owner: Rover/eajgomz4c--shop--orders/checkout
  creationTimestamp: "2026-12-30T06:24:49Z"
  generation: 1
  labels:
    windlass.dev/environment: eajgomz4c
    windlass.dev/owner: 5c1873ca797dffa162d88f23e925e070
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: main--shop.order.placed.v1
  namespace: eajgomz4c--shop--orders
  resourceVersion: "1915"
  uid: 950bfcc3-da21-4b26-9e1c-68c355ded156
spec:
  active: true
  eventStore:
    name: main
    namespace: eajgomz4c--main
  jsonSchema: '{"type": "object", "required": ["order"]}'
  publisherId: shop--orders--checkout
  stream:
    environment: eajgomz4c
    eventType: shop.order.placed.v1
    name: windlass_eajgomz4c_main_shop-order-placed-v1_911e2398c4018690
    team: shop--orders
    zone: main
