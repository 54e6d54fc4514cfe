---
apiVersion: event.windlass.dev/v1
kind: EventExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/e5jqvsb4w--shop--orders/orders
  creationTimestamp: "2026-12-30T06:30:00Z"
  generation: 2
  labels:
    windlass.dev/environment: e5jqvsb4w
    windlass.dev/owner: 88aad8e79210c3cab5a227e507c901e6
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop.order.shipped.v1
  namespace: e5jqvsb4w--shop--orders
  resourceVersion: "3035"
  uid: 65f18373-4992-458e-8797-bdec055d1eba
spec:
  active: true
  application: orders
  approval:
    strategy: Auto
    trustedTeams:
    - shop--orders
  brokers:
  - main
  eventType: shop.order.shipped.v1
  scopes:
  - name: brief
    trigger:
      responseFilter:
        mode: Include
        paths:
        - id
  visibility: Enterprise
  zone: main
---
apiVersion: event.windlass.dev/v1
kind: EventExposure
metadata:
  annotations:
    windlass.dev/owner: Rover/eu35y7ixx--shop--orders/orders
  creationTimestamp: "2026-12-30T06:36:20Z"
  generation: 2
  labels:
    windlass.dev/environment: eu35y7ixx
    windlass.dev/owner: f05461190bd75bf9f14f2bc1181fa0b2
    windlass.dev/team: shop--orders
    windlass.dev/zone: main
  name: shop.order.shipped.v1
  namespace: eu35y7ixx--shop--orders
  resourceVersion: "9914"
  uid: ffcbcf42-7607-4a1e-90b5-237ce98fb2ab
spec:
  active: true
  application: orders
  approval:
    strategy: Simple
    trustedTeams:
    - shop--orders
  brokers:
  - main
  eventType: shop.order.shipped.v1
  scopes:
  - name: default
    trigger:
      responseFilter:
        mode: Exclude
        paths:
        - customer
  - name: everything
  visibility: Enterprise
  zone: main
