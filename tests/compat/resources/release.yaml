---
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  creationTimestamp: "2026-12-30T06:25:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/component-version: 4fd2f8ffc5b9979ad77fb9a3262858a0
    windlass.dev/environment: dznabsgcp
  name: shop
  namespace: dznabsgcp
  resourceVersion: "2333"
  uid: 14508646-27a6-4bc9-bb9a-785892a86688
spec:
  componentVersionRef:
    name: shop-1-0-0
  userdataValues:
  - from: site.region
    to: global.region
  values:
    global:
      region: none
      tier: gold
    greeting: '{{ fail "evaluated" }}'
    replicas: 3
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:25:29Z"
    message: revision 9b6a276e6ef7 installs shop 1.0.0
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:25:29Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  effectiveUniqueName: shop
  observedGeneration: 1
  revision: 9b6a276e6ef7
---
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  creationTimestamp: "2026-12-30T06:38:17Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/component-version: 6accb6431bbdfd4506bc7a9da7634f29
    windlass.dev/environment: svvift5j3
  name: app
  namespace: svvift5j3
  resourceVersion: "12398"
  uid: e8e224f0-7a07-48f0-b141-a92f57804576
spec:
  componentVersionRef:
    name: app-1
  priority: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:18Z"
    message: revision 126385197568 installs app 1.0.0
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:18Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  effectiveUniqueName: app
  observedGeneration: 1
  revision: "126385197568"
---
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  creationTimestamp: "2026-12-30T06:33:33Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/component-version: 21ab4ca92da47c47265877d1485dbb6a
    windlass.dev/environment: d354veodr
  name: next
  namespace: d354veodr
  resourceVersion: "6788"
  uid: 81cca2b9-37b4-4691-a4bd-c4d77109a0fb
spec:
  componentVersionRef:
    name: next
  uniqueName: app
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:33:34Z"
    message: revision 1ed0ad06a21e installs next 1.0.0
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:33:34Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  effectiveUniqueName: app
  observedGeneration: 1
  revision: 1ed0ad06a21e
---
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  creationTimestamp: "2026-12-30T06:25:30Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 3
  labels:
    windlass.dev/component-version: 393381dce72718e00dfc1c1e530b838b
    windlass.dev/environment: doty26da4
  name: shop
  namespace: doty26da4
  resourceVersion: "2937"
  uid: af7a133d-1e28-491b-870e-3c97bc32e17d
spec:
  componentVersionRef:
    name: shop-2-0-0
  failedJobTTL: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:25:31Z"
    message: revision c0bb9209b331 installs shop 2.0.0
    observedGeneration: 3
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:25:31Z"
    message: ""
    observedGeneration: 3
    reason: Done
    status: "False"
    type: Processing
  effectiveUniqueName: shop
  observedGeneration: 3
  revision: c0bb9209b331
---
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  creationTimestamp: "2026-12-30T06:33:32Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/component-version: e084f8403a67c5a7b633b31ac1b90f2d
    windlass.dev/environment: dkjk3bfzg
  name: borrowed
  namespace: dkjk3bfzg
  resourceVersion: "6881"
  uid: 54624ee6-b813-4067-8dcb-8ed8a72fc20a
spec:
  componentVersionRef:
    name: stock-1-0-0
    namespace: dmteob4dx
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:33:37Z"
    message: revision 5bb2ac05cd97 installs stock 1.0.0
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:33:32Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  effectiveUniqueName: stock
  observedGeneration: 1
  revision: 5bb2ac05cd97
---
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  creationTimestamp: "2026-12-30T06:25:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/component-version: dc88d105c6ea77a6c8e2f2471674bae8
    windlass.dev/environment: dznabsgcp
  name: stock.with-a-name-that-needs-to-be-cut-short
  namespace: dznabsgcp
  resourceVersion: "2337"
  uid: 50b558b5-1e32-4443-9b3b-714d2928c445
spec:
  componentVersionRef:
    name: stock.with-a-name-that-needs-to-be-cut-short-1-0-0
  targetNamespace: stock
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:25:29Z"
    message: revision 1b16b50a9c5e installs stock.with-a-name-that-needs-to-be-cut-short
      1.0.0
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:25:29Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  effectiveUniqueName: stock.with-a-name-that-needs-to-be-cut-short
  observedGeneration: 1
  revision: 1b16b50a9c5e
