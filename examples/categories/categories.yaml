# kubectl apply -n dev -f categories.yaml
# An API whose document names no category is in "other".
apiVersion: api.windlass.dev/v1
kind: ApiCategory
metadata:
  name: other
spec:
  labelValue: other
  active: true
---
apiVersion: api.windlass.dev/v1
kind: ApiCategory
metadata:
  name: platform
spec:
  labelValue: platform
  description: Offered by the platform team to other infrastructure teams
  active: true
  mustHaveGroupPrefix: false
  allowTeams:
    categories: [Infrastructure]
    names: [ops--platform]
