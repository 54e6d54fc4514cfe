---
apiVersion: api.windlass.dev/v1
kind: ApiSubscription
metadata:
  annotations:
    windlass.dev/owner: Rover/emokp7mrb--shop--web/stock-east
  creationTimestamp: "2026-12-30T06:28:09Z"
  generation: 8
  labels:
    windlass.dev/demand: dba91af896e046584a41872fb393912b
    windlass.dev/environment: emokp7mrb
    windlass.dev/owner: b386d5c1c1e0c5af52c6eca3d5938505
    windlass.dev/team: shop--web
    windlass.dev/zone: east
  name: stock-east--stock-v1
  namespace: emokp7mrb--shop--web
  resourceVersion: "1642"
  uid: f5943264-1ee8-4201-a2d5-310c70796b7b
spec:
  apiBasePath: /stock/v1
  application: stock-east
  proxyZones:
  - east
  scopes:
  - read
  zone: east
status:
  approval:
    name: shop--web--stock-east--stock-v1
    namespace: emokp7mrb--shop--orders
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:25Z"
    message: granted
    reason: Provisioned
    status: "True"
    type: Ready
  gatewayUrl: http://127.0.0.1:39807/emokp7mrb-east/stock/v1
---
apiVersion: api.windlass.dev/v1
kind: ApiSubscription
metadata:
  annotations:
    windlass.dev/owner: Rover/e3lj7ad6m--shop--web/storefront
  creationTimestamp: "2026-12-30T06:26:12Z"
  generation: 1
  labels:
    windlass.dev/environment: e3lj7ad6m
    windlass.dev/owner: e2515959a8677b89292f01ea806461f5
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: storefront--shop-orders-v1
  namespace: e3lj7ad6m--shop--web
  resourceVersion: "3081"
  uid: 9f040941-3dc2-43d7-811e-af94d2b7c3c8
spec:
  apiBasePath: /shop/orders/v1
  application: storefront
  zone: main
status:
  approval:
    name: shop--web--storefront--shop-orders-v1
    namespace: e3lj7ad6m--shop--orders
  conditions:
  - lastTransitionTime: "2026-12-30T06:26:12Z"
    message: 'waiting for team shop--orders to run: windlass approve shop--web--storefront--shop-orders-v1
      -n e3lj7ad6m--shop--orders'
    reason: ApprovalPending
    status: "False"
    type: Ready
