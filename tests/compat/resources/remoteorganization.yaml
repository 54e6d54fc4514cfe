---
apiVersion: admin.windlass.dev/v1
kind: RemoteOrganization
metadata:
  creationTimestamp: "2026-12-30T06:30:50Z"
  generation: 1
  labels:
    windlass.dev/environment: epq7hhwz5
  name: acme
  namespace: epq7hhwz5
  resourceVersion: "3575"
  uid: b3f0a687-7ae0-4898-81f8-305cc48afeea
spec:
  clientId: shop--web--team-user
  clientSecret: redacted
  id: acme
  issuerUrl: http://127.0.0.1:27436/realms/esnyaric7
  remoteZone: main
  url: http://127.0.0.1:23200
  zone:
    name: edge
    namespace: epq7hhwz5
