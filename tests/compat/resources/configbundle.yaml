---
apiVersion: config.windlass.dev/v1
kind: ConfigBundle
metadata:
  creationTimestamp: "2026-12-30T06:36:37Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: bopuo2jam
  name: app
  namespace: bopuo2jam
  resourceVersion: "10464"
  uid: 0c919296-1364-477c-8c8e-ca8c9103c509
spec:
  author:
    extra:
      authentication.kubernetes.io/credential-id:
      - X509SHA256=7fc7c21c5157b4543cd78b05fa2753ba183d7b8f6168b076f24b9a572c183eb9
    groups:
    - system:masters
    - system:authenticated
    username: admin
  binaryData:
    logo: AP8=
  data:
    level: info
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:39Z"
    message: a ConfigMap app that does not belong to this bundle exists in bopuo2jam;
      delete it, or set spec.configMapName
    observedGeneration: 1
    reason: PreconditionNotMet
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:39Z"
    message: ""
    observedGeneration: 1
    reason: Blocked
    status: "False"
    type: Processing
  configMapName: app
  copies: 0
  digest: 318ed997cf6e7d67522a1d4c3c904459
  observedGeneration: 1
---
apiVersion: config.windlass.dev/v1
kind: ConfigBundle
metadata:
  creationTimestamp: "2026-12-30T06:33:32Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: dkjk3bfzg
  name: app
  namespace: dkjk3bfzg
  resourceVersion: "7038"
  uid: 68501c7a-456a-499c-8cb1-f45597081a70
spec:
  author:
    extra:
      authentication.kubernetes.io/credential-id:
      - X509SHA256=7fc7c21c5157b4543cd78b05fa2753ba183d7b8f6168b076f24b9a572c183eb9
    groups:
    - system:masters
    - system:authenticated
    username: admin
  data:
    level: info
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:33:44Z"
    message: ConfigMap app is current
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:33:33Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  configMapName: app
  copies: 0
  digest: 7d031e1e8b432980b39ac26f1fdb26af
  observedGeneration: 1
