---
apiVersion: notification.windlass.dev/v1
kind: NotificationChannel
metadata:
  creationTimestamp: "2026-12-30T06:33:10Z"
  generation: 1
  labels:
    windlass.dev/environment: e2phkhitj
  name: signed
  namespace: e2phkhitj--shop--orders
  resourceVersion: "5948"
  uid: da3b1d86-4a56-4e39-8444-ad5927b9df69
spec:
  webhook:
    authentication:
      oauth2:
        clientId: c
        clientSecret: secret/hooks/signing
        tokenUrl: http://127.0.0.1:39929/token
    method: POST
    signingSecret: secret/hooks/signing
    url: http://127.0.0.1:39929/signed
---
apiVersion: notification.windlass.dev/v1
kind: NotificationChannel
metadata:
  annotations:
    windlass.dev/owner: Team/escfnpxjo/shop--orders
  creationTimestamp: "2026-12-30T06:28:04Z"
  generation: 1
  labels:
    windlass.dev/environment: escfnpxjo
    windlass.dev/owner: 12c66161392e0b11839a85b9827783c6
  name: shop--orders--mail
  namespace: escfnpxjo--shop--orders
  resourceVersion: "1228"
  uid: 38b249fd-26d8-4804-9f79-597a8bdfd7c2
spec:
  email:
    recipients:
    - orders@example.com
    - ann@example.com
    - bob@example.com
---
apiVersion: notification.windlass.dev/v1
kind: NotificationChannel
metadata:
  creationTimestamp: "2026-12-30T06:33:10Z"
  generation: 1
  labels:
    windlass.dev/environment: e2phkhitj
  name: teams
  namespace: e2phkhitj--shop--orders
  resourceVersion: "5952"
  uid: f31ccee8-799f-48b0-b941-a0d8f955d36d
spec:
  msTeams:
    webhookUrl: secret/hooks/dead
---
apiVersion: notification.windlass.dev/v1
kind: NotificationChannel
metadata:
  creationTimestamp: "2026-12-30T06:33:10Z"
  generation: 1
  labels:
    windlass.dev/environment: e2phkhitj
  name: deaf
  namespace: e2phkhitj--shop--orders
  resourceVersion: "5955"
  uid: 45fee2be-10c5-4a43-a4b6-f8c201e4f6b3
spec:
  ignore:
  - approvalrequest--subscribe--created--decider
  webhook:
    method: POST
    url: http://127.0.0.1:39929/deaf
