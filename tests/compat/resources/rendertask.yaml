---
apiVersion: delivery.windlass.dev/v1
kind: RenderTask
metadata:
  annotations:
    windlass.dev/owner: Target/fleet/canary
  creationTimestamp: "2026-12-30T06:29:47Z"
  generation: 5
  labels:
    windlass.dev/environment: fleet
    windlass.dev/owner: 06ba931d819c57cc10431930efe44b83
    windlass.dev/registry: 9b295ae63d49ae3ee683948079acc5ed
  name: bootstrap-canary
  namespace: fleet
  resourceVersion: "3664"
  uid: bfd2baf4-68ec-45e5-8fb2-9e3bd9a090f3
spec:
  content: 8891864c12b2ca434c4b112817b52030
  earlier:
  - releaseTags:
    - v0.0.0-r28659cffebfd5882df2d
    tag: v0.0.0
  - tag: v0.0.1
  - releaseTags:
    - v0.0.0-r28659cffebfd5882df2d
    tag: v0.0.2
  - releaseTags:
    - v0.0.0-r98e0536af98190fce09a
    tag: v0.0.3
  hostname: 127.0.0.1:25048
  registry:
    name: local
    namespace: fleet
  releases:
  - binding: fleet/podinfo-canary-cf6ef19a
    overrides: '{"region":"eu"}'
    repository: fleet/fleet/release-podinfo
    revision: 45219b5622da
    tag: v0.0.0-r28659cffebfd5882df2d
    uniqueName: podinfo
    version: 1.0.0
  repository: fleet/bootstrap-canary
  tag: v0.0.4
  type: bootstrap
---
apiVersion: delivery.windlass.dev/v1
kind: RenderTask
metadata:
  annotations:
    windlass.dev/owner: Registry/dtiuaqa7u/render
  creationTimestamp: "2026-12-30T06:36:44Z"
  generation: 3
  labels:
    windlass.dev/environment: dtiuaqa7u
    windlass.dev/owner: 4628c15dcbb32ede2f89e0e0a74d9b11
    windlass.dev/registry: 4f6a25542ca9300fa70479ae3b196b48
  name: release-80847324c5053754e4fe87e0a7527e26
  namespace: dtiuaqa7u
  resourceVersion: "11354"
  uid: cb280843-5fb7-44bf-b4ee-dc9bc83169bf
spec:
  hostname: 127.0.0.1:34585
  registry:
    name: render
    namespace: dtiuaqa7u
  repository: dtiuaqa7u/dtiuaqa7u/release-app
  retiring: true
  tag: v0.0.0-r1706dc8e7bfeea3cce55
  type: release
  uncollected: 'no answer from 127.0.0.1:34585: dial tcp 127.0.0.1:34585: connect:
    connection refused'
