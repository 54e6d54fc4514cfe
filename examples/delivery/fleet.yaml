# Three clusters, and the registry that they pull from. Windlass looks for charts there too.
apiVersion: v1
kind: Namespace
metadata:
  name: fleet
---
apiVersion: delivery.windlass.dev/v1
kind: Registry
metadata:
  name: local
  namespace: fleet
spec:
  hostname: ${WINDLASS_REGISTRY}
  plainHTTP: true
  scanInterval: 30s
  discovery:
    repositories: [charts/podinfo]
---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  name: canary
  namespace: fleet
  labels: {ring: canary}
spec:
  renderRegistryRef: {name: local}
  userdata: {region: eu}
---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  name: prod-eu
  namespace: fleet
  labels: {ring: production}
spec:
  renderRegistryRef: {name: local}
  userdata: {region: eu}
---
apiVersion: delivery.windlass.dev/v1
kind: Target
metadata:
  name: prod-us
  namespace: fleet
  labels: {ring: production}
spec:
  renderRegistryRef: {name: local}
  userdata: {region: us}
