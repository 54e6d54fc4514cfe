---
apiVersion: event.windlass.dev/v1
kind: EventSubscription
metadata:
  annotations:
    windlass.dev/owner: Rover/eu35y7ixx--shop--orders/far
  creationTimestamp: "2026-12-30T06:36:33Z"
  generation: 3
  labels:
    windlass.dev/demand: 2c875345d8bb697fa6f1c2107b0e6155
    windlass.dev/environment: eu35y7ixx
    windlass.dev/owner: 19fd8b8231dd1681f72eeba1bc8abacf
    windlass.dev/team: shop--orders
    windlass.dev/zone: east
  name: far--shop.order.shipped.v1
  namespace: eu35y7ixx--shop--orders
  resourceVersion: "10415"
  uid: faf38ecf-0ef4-4405-b1a6-8a5a8fd917bf
spec:
  application: far
  deliveryType: Callback
  eventType: shop.order.shipped.v1
  needsCopy: true
  scopes:
  - everything
  zone: east
status:
  approval:
    name: shop--orders--far--shop.order.shipped.v1
    namespace: eu35y7ixx--shop--orders
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:35Z"
    message: granted
    reason: Provisioned
    status: "True"
    type: Ready
  subscriptionId: aede25fefdc72488f9091e8516851344cba67240
---
apiVersion: event.windlass.dev/v1
kind: EventSubscription
metadata:
  annotations:
    windlass.dev/owner: Rover/edgvinl4a--shop--web/storefront
  creationTimestamp: "2026-12-30T06:34:46Z"
  generation: 3
  labels:
    windlass.dev/environment: edgvinl4a
    windlass.dev/owner: 6c87b438a5f9051b98f9763187d8b1a7
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: storefront--shop.orders.placed.v1
  namespace: edgvinl4a--shop--web
  resourceVersion: "8720"
  uid: bb942ca5-5f2c-40ce-8a0e-3bbe7655e1a4
spec:
  application: storefront
  deliveryType: ServerSentEvent
  eventType: shop.orders.placed.v1
  zone: main
status:
  approval:
    name: shop--web--storefront--shop.orders.placed.v1
    namespace: edgvinl4a--shop--orders
  conditions:
  - lastTransitionTime: "2026-12-30T06:35:12Z"
    message: the realm edgvinl4a has been handed back; an administrator sees more
      in Zone main
    reason: PreconditionNotMet
    status: "False"
    type: Ready
  subscriptionId: b7c3e7484908a8ac705d23a52cde22f22da54ad6
  url: http://127.0.0.1:33187/next/horizon/sse/v1/shop.orders.placed.v1/b7c3e7484908a8ac705d23a52cde22f22da54ad6
