---
apiVersion: api.windlass.dev/v1
kind: ApiCategory
metadata:
  annotations: {}
  creationTimestamp: "2026-12-30T06:28:26Z"
  generation: 1
  labels:
    windlass.dev/environment: escfnpxjo
  name: platform
  namespace: escfnpxjo
  resourceVersion: "1655"
  uid: 5b62241f-13ec-4683-86e3-ec164919a151
spec:
  active: true
  allowTeams:
    categories:
    - Infrastructure
    names:
    - ops--platform
  description: Offered by the platform team to other infrastructure teams
  labelValue: platform
  mustHaveGroupPrefix: false
