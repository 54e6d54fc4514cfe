---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  creationTimestamp: "2026-12-30T06:25:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    stage: canary
    windlass.dev/environment: doty26da4
    windlass.dev/registry: 044bc41904b4802638d70682ace2049f
  name: canary-0
  namespace: doty26da4
  resourceVersion: "2731"
  uid: ddada557-7fe7-4c2b-8a45-f88683c3699b
spec:
  feedback:
    kubeconfigSecretRef:
      name: canary-0
  renderRegistryRef:
    name: local
status:
  bootstrapTag: v0.0.1
  bootstrapURL: oci://127.0.0.1:25048/doty26da4/bootstrap-canary-0
  bootstrapVersion: 1
  conditions:
  - lastTransitionTime: "2026-12-30T06:25:28Z"
    message: 1 Release is published
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:25:28Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  - lastTransitionTime: "2026-12-30T06:25:40Z"
    message: the cluster runs every published revision
    observedGeneration: 1
    reason: Healthy
    status: "True"
    type: Deployed
  observedGeneration: 1
  releases:
  - health: Healthy
    message: Flux says TestSucceeded
    revision: c0bb9209b331
    uniqueName: shop
    version: 2.0.0
---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  creationTimestamp: "2026-12-30T06:33:31Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: dkjk3bfzg
    windlass.dev/registry: a7ff6ba6ead5be7e442f0423337cab90
  name: edge
  namespace: dkjk3bfzg
  resourceVersion: "6748"
  uid: 0c9958cd-b767-4d32-9fdf-d8daa968fb25
spec:
  renderRegistryRef:
    name: local
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:33:33Z"
    message: 'binding dkjk3bfzg/next: waiting for ComponentVersion shop-2-0-0 in namespace
      dkjk3bfzg'
    observedGeneration: 1
    reason: PreconditionNotMet
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:33:33Z"
    message: ""
    observedGeneration: 1
    reason: Blocked
    status: "False"
    type: Processing
  - lastTransitionTime: "2026-12-30T06:33:33Z"
    message: Windlass cannot see what the cluster runs; set spec.feedback
    observedGeneration: 1
    reason: PullOnly
    status: Unknown
    type: Deployed
  notes:
  - 'binding dkjk3bfzg/next: waiting for ComponentVersion shop-2-0-0 in namespace
    dkjk3bfzg'
  - 'binding dkjk3bfzg/shop-edge-589d0af8: waiting for its stage of the rollout'
  observedGeneration: 1
---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  creationTimestamp: "2026-12-30T06:35:53Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: dccyfkreq
    windlass.dev/registry: a9740ea998ba0627abe777071a725791
  name: edge
  namespace: dccyfkreq
  resourceVersion: "9424"
  uid: fd9af983-b0d0-4a40-b856-86dbe2654d28
spec:
  feedback:
    notificationSecretRef:
      name: flux
  renderRegistryRef:
    name: local
status:
  bootstrapTag: v0.0.0
  bootstrapURL: oci://127.0.0.1:25048/dccyfkreq/bootstrap-edge
  conditions:
  - lastTransitionTime: "2026-12-30T06:35:55Z"
    message: 1 Release is published
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:35:55Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  - lastTransitionTime: "2026-12-30T06:35:57Z"
    message: the cluster runs every published revision
    observedGeneration: 1
    reason: Healthy
    status: "True"
    type: Deployed
  observedGeneration: 1
  releases:
  - health: Healthy
    message: Flux says so
    revision: 7c46496d436d
    uniqueName: shop
    version: 1.0.0
---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  creationTimestamp: "2026-12-30T06:25:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: dznabsgcp
    windlass.dev/registry: 18c68252b6ca499fb1be59a0633ba543
  name: edge
  namespace: dznabsgcp
  resourceVersion: "2403"
  uid: 73b57f66-738b-410e-8d73-a1dee8791784
spec:
  feedback:
    kubeconfigSecretRef:
      name: edge
  renderRegistryRef:
    name: local
  userdata:
    site:
      region: north {{ .Release.Name }}
    unused: true
status:
  bootstrapTag: v0.0.0
  bootstrapURL: oci://127.0.0.1:25048/dznabsgcp/bootstrap-edge
  conditions:
  - lastTransitionTime: "2026-12-30T06:25:28Z"
    message: 2 Releases are published
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:25:28Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  - lastTransitionTime: "2026-12-30T06:25:30Z"
    message: 'shop at revision 9b6a276e6ef7: the cluster has not reported on it'
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Deployed
  observedGeneration: 1
  releases:
  - health: Progressing
    revision: 9b6a276e6ef7
    uniqueName: shop
    version: 1.0.0
  - health: Progressing
    revision: 1b16b50a9c5e
    uniqueName: stock.with-a-name-that-needs-to-be-cut-short
    version: 1.0.0
