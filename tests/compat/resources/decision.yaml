---
apiVersion: approval.windlass.dev/v1
kind: Decision
metadata:
  creationTimestamp: "2026-12-30T06:37:34Z"
  generation: 1
  labels:
    windlass.dev/approval: 69b6f09ea3efa6f957ce1dd513b6fcd0
    windlass.dev/environment: exratfz2e
  name: signal-dce3080ddc4bf91f
  namespace: exratfz2e--shop--orders
  resourceVersion: "11399"
  uid: 71de2b62-0f5a-4874-aed6-7db9557a4465
spec:
  action: Allow
  approval: shop--web--storefront--shop-orders-v1
  at: "2026-12-30T06:37:34.224583Z"
  by: ann@example.com
  comment: fine
  termsDigest: 7de286b3c63894c4433b7cf938dc8bfb
  unverified: true
---
apiVersion: approval.windlass.dev/v1
kind: Decision
metadata:
  creationTimestamp: "2026-12-30T06:32:27Z"
  generation: 1
  labels:
    windlass.dev/approval: 835f6067cf2563606b2892a50a86d908
    windlass.dev/environment: eeayg7gxc
  name: d1973325615
  namespace: eeayg7gxc--shop--orders
  resourceVersion: "5002"
  uid: 35224b0a-6044-4d1d-b750-915d4e0510c1
spec:
  action: Suspend
  approval: shop--web--waiting--shop-orders-v1
  at: "2026-12-30T06:32:27.513134Z"
  by: admin
  revision: 1
  termsDigest: 6a14e1bc15fb3d1ce649f8ab299cf272
---
apiVersion: approval.windlass.dev/v1
kind: Decision
metadata:
  creationTimestamp: "2026-12-30T06:28:20Z"
  generateName: resume-
  generation: 1
  labels:
    windlass.dev/approval: 7b08c0c8be4b6d4cd3d51c9930edba29
    windlass.dev/environment: emokp7mrb
  name: resume-9lnb5
  namespace: emokp7mrb--shop--orders
  resourceVersion: "1508"
  uid: cc9f2587-4c10-492d-bb2c-ee99f190b8c0
spec:
  action: Resume
  approval: shop--web--stock-east--stock-v1
  at: "2026-12-30T06:28:20.128718Z"
  by: ann@example.com
  termsDigest: b19d65265d3045c00507ea8cd0029732
---
apiVersion: approval.windlass.dev/v1
kind: Decision
metadata:
  creationTimestamp: "2026-12-30T06:27:08Z"
  generateName: deny-
  generation: 1
  labels:
    windlass.dev/approval: 35cf5f80ed07dc80bf8c6da2461f98e0
    windlass.dev/environment: enheuiuid
  name: deny-tb7wc
  namespace: enheuiuid--shop--orders
  resourceVersion: "495"
  uid: 5456b032-9419-40e8-8e7c-d25108b4b094
spec:
  action: Deny
  approval: shop--web--early--shop-orders-v1
  at: "2026-12-30T06:26:56.780362Z"
  by: bob@example.com
  revision: 1
  termsDigest: 6a14e1bc15fb3d1ce649f8ab299cf272
