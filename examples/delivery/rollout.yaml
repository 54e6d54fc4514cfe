# The discovered chart goes to the canary at once, and to production after an approval.
apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  name: podinfo
  namespace: fleet
spec:
  componentVersionRef: {name: podinfo-1-0-0}
  values:
    message: hello from Windlass
  userdataValues:
    - {from: region, to: region}
---
apiVersion: delivery.windlass.dev/v1
kind: Profile
metadata:
  name: podinfo
  namespace: fleet
spec:
  releaseRef: {name: podinfo}
  rollout:
    stages:
      - name: canary
        selector:
          matchLabels: {ring: canary}
      - name: production
        approval: Simple
