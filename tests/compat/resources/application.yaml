---
apiVersion: application.windlass.dev/v1
kind: Application
metadata:
  annotations:
    windlass.dev/owner: Rover/es7hy6mh3--shop--web/status-app
  creationTimestamp: "2026-12-30T06:28:16Z"
  generation: 1
  labels:
    windlass.dev/environment: es7hy6mh3
    windlass.dev/owner: 91f35891509fd57de13ebf7fc7e60f15
  name: status-app
  namespace: es7hy6mh3--shop--web
  resourceVersion: "1442"
  uid: 7d14ac30-ee4b-4403-ba59-cceee9303cf3
spec:
  clientId: shop--web--status-app
  externalIds:
  - id: icto-12
    scheme: icto
  team: shop--web
  zones:
  - client: true
    name: main
---
apiVersion: application.windlass.dev/v1
kind: Application
metadata:
  annotations:
    windlass.dev/owner: Rover/epq7hhwz5--shop--web/storefront
  creationTimestamp: "2026-12-30T06:30:49Z"
  generation: 3
  labels:
    windlass.dev/environment: epq7hhwz5
    windlass.dev/owner: 0e80bb82b251a12268bc27f1cb868622
  name: storefront
  namespace: epq7hhwz5--shop--web
  resourceVersion: "3642"
  uid: 4cc4eb2c-cb2d-4cf0-910e-09065f1813f7
spec:
  clientId: shop--web--storefront
  partners:
  - acme
  signsIn: true
  team: shop--web
  zones:
  - client: true
    name: main
  - name: edge
---
apiVersion: application.windlass.dev/v1
kind: Application
metadata:
  annotations:
    windlass.dev/owner: Rover/egq2263k3--shop--orders/announcer
  creationTimestamp: "2026-12-30T06:22:51Z"
  generation: 2
  labels:
    windlass.dev/environment: egq2263k3
    windlass.dev/owner: ba26d579a704a38485bdd3e7d5cf0196
  name: announcer
  namespace: egq2263k3--shop--orders
  resourceVersion: "1386"
  uid: 42da7c10-f0d5-42fc-9ccd-d206bc8903dc
spec:
  clientId: shop--orders--announcer
  team: shop--orders
  zones:
  - broker: true
    client: true
    name: main
