---
apiVersion: delivery.windlass.dev/v1
kind: Registry
metadata:
  creationTimestamp: "2026-12-30T06:36:12Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: dyltvvzai
  name: source
  namespace: dyltvvzai
  resourceVersion: "9784"
  uid: 9c2bce56-34e6-4730-86c7-ac33fe393db2
spec:
  discovery:
    exclude:
    - hid*
    path: stable
    source: HelmRepository
  hostname: 127.0.0.1:34633
  keepRevisions: 5
  maxConcurrency: 8
  plainHTTP: true
  scanInterval: 1000h0m0s
  solarSecretRef:
    name: right
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:13Z"
    message: 'scanning: 127.0.0.1:34633 refuses index.yaml with 401; check the credentials
      in its Registry''s spec.solarSecretRef; retrying'
    observedGeneration: 1
    reason: Error
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:13Z"
    message: ""
    observedGeneration: 1
    reason: Error
    status: "True"
    type: Processing
  observedGeneration: 1
---
apiVersion: delivery.windlass.dev/v1
kind: Registry
metadata:
  creationTimestamp: "2026-12-30T06:36:14Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: dlbo6ww4r
  name: source
  namespace: dlbo6ww4r
  resourceVersion: "9803"
  uid: ef733ae0-5c10-4831-88be-ddc69659af9a
spec:
  flavor: zot
  hostname: 127.0.0.1:39605
  keepRevisions: 5
  maxConcurrency: 8
  plainHTTP: true
  webhookPath: events
  webhookSecretRef:
    name: hook
status:
  observedGeneration: -1
---
apiVersion: delivery.windlass.dev/v1
kind: Registry
metadata:
  creationTimestamp: "2026-12-30T06:36:15Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-30T06:36:27Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 3
  labels:
    windlass.dev/environment: deulrrm5k
  name: source
  namespace: deulrrm5k
  resourceVersion: "10090"
  uid: 6507f11e-e5c3-4fe9-bc47-5dca07ac6712
spec:
  discovery:
    repositories:
    - charts/podinfo
    - charts/other
    versions: '>=1'
  hostname: 127.0.0.1:41083
  keepRevisions: 5
  maxConcurrency: 8
  plainHTTP: true
  scanInterval: 1000h0m0s
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:24Z"
    message: 'versions in the catalog: 2'
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:24Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 2
  versions: 2
---
apiVersion: delivery.windlass.dev/v1
kind: Registry
metadata:
  creationTimestamp: "2026-12-30T06:36:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: dmk7mxj5b
  name: render
  namespace: dmk7mxj5b
  resourceVersion: "10217"
  uid: 3996f624-3e75-42dd-b673-c10bbc1a9f01
spec:
  caBundle: |
    -----BEGIN CERTIFICATE-----
    MIIDSDCCAjCgAwIBAgIQEP/md970HysdBTpuzDOf0DANBgkqhkiG9w0BAQsFADAS
    MRAwDgYDVQQKEwdBY21lIENvMCAXDTcwMDEwMTAwMDAwMFoYDzIwODQwMTI5MTYw
    MDAwWjASMRAwDgYDVQQKEwdBY21lIENvMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A
    MIIBCgKCAQEAxcl69ROJdxjN+MJZnbFrYxyQooADCsJ6VDkuMyNQIix/Hk15Nk/u
    FyBX1Me++aEpGmY3RIY4fUvELqT/srvAHsTXwVVSttMcY8pcAFmXSqo3x4MuUTG/
    jCX3Vftj0r3EM5M8ImY1rzA/jqTTLJg00rD+DmuDABcqQvoXw/RV8w1yTRi5BPoH
    DFD/AWTt/YgMvk1l2Yq/xI8VbMUIpjBoGXxWsSevQ5i2s1mk9/yZzu0Ysp1tTlzD
    qOPa4ysFjBitdXiwfxjxtv5nXqOCP5rheKO0sWLk0fetMp1OV5JSJMAJw6c2ZMkl
    U2WMqAEpRjdE/vHfIuNg+yGaRRqI07NZRQIDAQABo4GXMIGUMA4GA1UdDwEB/wQE
    AwICpDATBgNVHSUEDDAKBggrBgEFBQcDATAPBgNVHRMBAf8EBTADAQH/MB0GA1Ud
    DgQWBBQR5QIzmacmw78ZI1C4MXw7Q0wJ1jA9BgNVHREENjA0ggtleGFtcGxlLmNv
    bYINKi5leGFtcGxlLmNvbYcEfwAAAYcQAAAAAAAAAAAAAAAAAAAAATANBgkqhkiG
    9w0BAQsFAAOCAQEACrRNgiioUDzxQftd0fwOa6iRRcPampZRDtuaF68yNHoNWbOu
    LUwc05eOWxRq3iABGSk2xg+FXM3DDeW4HhAhCFptq7jbVZ+4Jj6HeJG9mYRatAxR
    Y/dEpa0D0EHhDxxVg6UzKOXB355n0IetGE/aWvyTV9SiDs6QsaC57Q9qq1/mitx5
    2GFBoapol9L5FxCc77bztzK8CpLujkBi25Vk6GAFbl27opLfpyxkM+rX/T6MXCPO
    6/YBacNZ7ff1/57Etg4i5mNA6ubCpuc4Gi9oYqCNNohftr2lkJr7REdDR6OW0lsL
    rF7r4gUnKeC7mYIH1zypY7laskopiLFAfe96Kg==
    -----END CERTIFICATE-----
  hostname: 127.0.0.1:33745
  keepRevisions: 2
  maxConcurrency: 8
  requireBinding: true
  solarSecretRef:
    name: push
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:28Z"
    message: ready for use; not scanned
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:28Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 2
