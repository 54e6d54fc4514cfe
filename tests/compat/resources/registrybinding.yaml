---
apiVersion: delivery.windlass.dev/v1
kind: RegistryBinding
metadata:
  creationTimestamp: "2026-12-30T06:36:33Z"
  generation: 1
  labels:
    windlass.dev/environment: dmk7mxj5b
    windlass.dev/registry: 64e5f0f0b5912ef6975a1c96b389201b
    windlass.dev/target: bc76bb8c7630ac3ebc42d5fcf577dabc
  name: edge
  namespace: dmk7mxj5b
  resourceVersion: "10366"
  uid: bd79a7ad-a9c9-4c9f-b926-24f69dcc269b
spec:
  registryRef:
    name: render
  targetRef:
    name: edge
