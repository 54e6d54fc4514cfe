---
apiVersion: delivery.windlass.dev/v1
kind: ComponentVersion
metadata:
  annotations:
    windlass.dev/location: charts/podinfo
    windlass.dev/owner: Registry/fleet/local
    windlass.dev/stamp: cb7f502338abc6ae6b64b5c51e359fa5
  creationTimestamp: "2026-12-30T06:29:44Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/component: 5374bbee5e3d79fda780f079c13e69c4
    windlass.dev/environment: fleet
    windlass.dev/owner: dd62f33922e7b500241a76f6369a4d59
  name: podinfo-1-0-0
  namespace: fleet
  resourceVersion: "2804"
  uid: 8217d319-74a1-4c08-8da9-ecdc6c3282ff
spec:
  componentRef:
    name: podinfo
  entrypoint:
    resourceName: chart
    type: helm
  resources:
    chart:
      helm:
        description: The demo's chart. It leaves a ConfigMap that says where it runs.
        name: podinfo
        version: 1.0.0
      insecure: true
      repository: 127.0.0.1:25048/charts/podinfo
      tag: '@sha256:b978e4bfed9d1184879067fd0da2bc5191e9f2627e294cd61fe33ce564740ee6'
  tag: 1.0.0
