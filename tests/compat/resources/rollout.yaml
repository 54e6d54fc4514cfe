---
apiVersion: delivery.windlass.dev/v1
kind: Rollout
metadata:
  annotations:
    windlass.dev/owner: Profile/fleet/podinfo
  creationTimestamp: "2026-12-30T06:30:47Z"
  generation: 15
  labels:
    windlass.dev/environment: fleet
    windlass.dev/owner: d1314cda8f302bc8e6245f86912e5a9f
  name: podinfo
  namespace: fleet
  resourceVersion: "3740"
  uid: f2c27b35-be76-4e37-941f-2e6ad0d49d83
spec:
  progress:
    assigned:
    - arrived: true
      at: "2026-12-30T06:31:03Z"
      revision: f40e2ef3d414
      target: fleet/canary
    attempt: 3
    candidate: f40e2ef3d414
    message: 'waiting for somebody to run: windlass approve rollout--podinfo--production
      -n fleet --revision 3'
    passed:
    - canary
    phase: AwaitingApproval
    revisions:
    - chart:
        helm:
          description: The demo's chart. It leaves a ConfigMap that says where it
            runs.
          name: podinfo
          version: 1.0.0
        insecure: true
        repository: 127.0.0.1:25048/charts/podinfo
        tag: '@sha256:b978e4bfed9d1184879067fd0da2bc5191e9f2627e294cd61fe33ce564740ee6'
      complete: true
      component: podinfo
      componentVersion:
        name: podinfo-1-0-0
        namespace: fleet
      id: 45219b5622da
      release:
        name: podinfo
        namespace: fleet
      startedAt: "2026-12-30T06:30:47Z"
      uniqueName: podinfo
      userdataValues:
      - from: region
        to: region
      values: '{"message":"hello from Windlass"}'
      version: 1.0.0
    - chart:
        helm:
          description: The demo's chart. It leaves a ConfigMap that says where it
            runs.
          name: podinfo
          version: 1.0.0
        insecure: true
        repository: 127.0.0.1:25048/charts/podinfo
        tag: '@sha256:b978e4bfed9d1184879067fd0da2bc5191e9f2627e294cd61fe33ce564740ee6'
      component: podinfo
      componentVersion:
        name: podinfo-1-0-0
        namespace: fleet
      id: f40e2ef3d414
      release:
        name: podinfo
        namespace: fleet
      startedAt: "2026-12-30T06:31:01Z"
      uniqueName: podinfo
      userdataValues:
      - from: region
        to: region
      values: '{"message":"second"}'
      version: 1.0.0
    stage: production
---
apiVersion: delivery.windlass.dev/v1
kind: Rollout
metadata:
  annotations:
    windlass.dev/owner: Profile/doty26da4/shop
  creationTimestamp: "2026-12-30T06:25:35Z"
  generation: 7
  labels:
    windlass.dev/environment: doty26da4
    windlass.dev/owner: 53ecfe93f5bdaee6574b8a2d663ad4b5
  name: shop
  namespace: doty26da4
  resourceVersion: "2873"
  uid: 8baaa423-1357-4bca-b0b7-127ca42cf125
spec:
  progress:
    attempt: 1
    message: 'revision c0bb9209b331 is rejected (it failed on Target doty26da4/early-7
      in stage early: Flux says UpgradeFailed); the Targets get revision dd6092d8e29c
      (1.0.0)'
    phase: RolledBack
    revisions:
    - chart:
        insecure: true
        repository: 127.0.0.1:25048/doty26da4/shop
        tag: 1.0.0
      complete: true
      component: shop
      componentVersion:
        name: shop-1-0-0
        namespace: doty26da4
      id: dd6092d8e29c
      release:
        name: shop
        namespace: doty26da4
      startedAt: "2026-12-30T06:25:35Z"
      uniqueName: shop
      version: 1.0.0
    - chart:
        insecure: true
        repository: 127.0.0.1:25048/doty26da4/shop
        tag: 2.0.0
      component: shop
      componentVersion:
        name: shop-2-0-0
        namespace: doty26da4
      id: c0bb9209b331
      release:
        name: shop
        namespace: doty26da4
      startedAt: "2026-12-30T06:25:36Z"
      uniqueName: shop
      version: 2.0.0
  rejected:
  - reason: 'it failed on Target doty26da4/early-7 in stage early: Flux says UpgradeFailed'
    revision: c0bb9209b331
---
apiVersion: delivery.windlass.dev/v1
kind: Rollout
metadata:
  annotations:
    windlass.dev/owner: Profile/dy6uioizr/app
  creationTimestamp: "2026-12-30T06:26:51Z"
  generation: 2
  labels:
    windlass.dev/environment: dy6uioizr
    windlass.dev/owner: c2bc166f252d1d19a67b53f3f02b7b26
  name: app
  namespace: dy6uioizr
  resourceVersion: "3490"
  uid: e8ed8f33-d2fa-4591-98d0-d759de5d113b
spec:
  progress:
    message: revision cab70f715141 (1.0.0) has passed every stage
    phase: Complete
    revisions:
    - chart:
        repository: charts.example.com/app
        tag: 1.0.0
      complete: true
      component: app
      componentVersion:
        name: app
        namespace: dy6uioizr
      id: cab70f715141
      release:
        name: app
        namespace: dy6uioizr
      startedAt: "2026-12-30T06:26:51Z"
      uniqueName: app
      version: 1.0.0
---
apiVersion: delivery.windlass.dev/v1
kind: Rollout
metadata:
  annotations:
    windlass.dev/owner: Profile/doty26da4/shop
  creationTimestamp: "2026-12-30T06:25:35Z"
  generation: 3
  labels:
    windlass.dev/environment: doty26da4
    windlass.dev/owner: 53ecfe93f5bdaee6574b8a2d663ad4b5
  name: shop
  namespace: doty26da4
  resourceVersion: "2711"
  uid: 8baaa423-1357-4bca-b0b7-127ca42cf125
spec:
  progress:
    assigned:
    - at: "2026-12-30T06:25:36Z"
      revision: c0bb9209b331
      target: doty26da4/canary-0
    - at: "2026-12-30T06:25:36Z"
      revision: c0bb9209b331
      target: doty26da4/canary-1
    attempt: 1
    candidate: c0bb9209b331
    message: 0 of 2 Targets are healthy
    phase: Progressing
    revisions:
    - chart:
        insecure: true
        repository: 127.0.0.1:25048/doty26da4/shop
        tag: 1.0.0
      complete: true
      component: shop
      componentVersion:
        name: shop-1-0-0
        namespace: doty26da4
      id: dd6092d8e29c
      release:
        name: shop
        namespace: doty26da4
      startedAt: "2026-12-30T06:25:35Z"
      uniqueName: shop
      version: 1.0.0
    - chart:
        insecure: true
        repository: 127.0.0.1:25048/doty26da4/shop
        tag: 2.0.0
      component: shop
      componentVersion:
        name: shop-2-0-0
        namespace: doty26da4
      id: c0bb9209b331
      release:
        name: shop
        namespace: doty26da4
      startedAt: "2026-12-30T06:25:36Z"
      uniqueName: shop
      version: 2.0.0
    stage: canary
