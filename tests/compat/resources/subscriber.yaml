---
apiVersion: pubsub.windlass.dev/v1
kind: Subscriber
metadata:
  annotations:
    windlass.dev/owner: Rover/eu35y7ixx--shop--web/near
  creationTimestamp: "2026-12-30T06:36:26Z"
  generation: 1
  labels:
    windlass.dev/case: 78213076d0aa14c19173277ef131b51d
    windlass.dev/environment: eu35y7ixx
    windlass.dev/owner: 8a80a7eb2aba6934d7a9f48a71e1a790
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: near--shop.order.shipped.v1
  namespace: eu35y7ixx--shop--web
  resourceVersion: "10059"
  uid: a79d4fdd-a9b0-47e0-b151-c6817fa1c8b1
spec:
  active: true
  appliedScopes:
  - name: default
    trigger:
      responseFilter:
        mode: Exclude
        paths:
        - customer
  approval:
    name: shop--web--near--shop.order.shipped.v1
    namespace: eu35y7ixx--shop--orders
  delivery:
    callback: http://127.0.0.1:41881/near
    payload: Data
    type: Callback
  eventStore:
    name: main
    namespace: eu35y7ixx--main
  publisher:
    name: main--shop.order.shipped.v1
    namespace: eu35y7ixx--shop--orders
  retention: 168h0m0s
  stream:
    environment: eu35y7ixx
    eventType: shop.order.shipped.v1
    name: windlass_eu35y7ixx_main_shop-order-shipped-v1_1382611dddcea1d2
    team: shop--orders
    zone: main
  subscriberId: shop--web--near
  subscriptionId: 56c19306f775b0571335b3639a7f84b9207abf36
---
apiVersion: pubsub.windlass.dev/v1
kind: Subscriber
metadata:
  annotations:
    windlass.dev/owner: Rover/edgvinl4a--shop--web/storefront
  creationTimestamp: "2026-12-30T06:34:45Z"
  generation: 1
  labels:
    windlass.dev/case: f2507ba4c1ee673ec2b0d1168b391d76
    windlass.dev/environment: edgvinl4a
    windlass.dev/owner: 6c87b438a5f9051b98f9763187d8b1a7
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: storefront--shop.orders.placed.v1
  namespace: edgvinl4a--shop--web
  resourceVersion: "8176"
  uid: 7f33191b-14f2-4d9a-885e-b202628742db
spec:
  active: true
  approval:
    name: shop--web--storefront--shop.orders.placed.v1
    namespace: edgvinl4a--shop--orders
  delivery:
    payload: Data
    type: ServerSentEvent
  eventStore:
    name: main
    namespace: edgvinl4a--main
  expiresAt: "2090-05-01T09:00:00Z"
  publisher:
    name: main--shop.orders.placed.v1
    namespace: edgvinl4a--shop--orders
  retention: 168h0m0s
  stream:
    environment: edgvinl4a
    eventType: shop.orders.placed.v1
    name: windlass_edgvinl4a_main_shop-orders-placed-v1_828b0f4eb3f04a1e
    team: shop--orders
    zone: main
  subscriberId: shop--web--storefront
  subscriptionId: b7c3e7484908a8ac705d23a52cde22f22da54ad6
