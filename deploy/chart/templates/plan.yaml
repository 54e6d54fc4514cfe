# Anybody may ask for a plan. The answer is cut down to the changes that they may make and the objects that they may read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-plans
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - {apiGroups: [plan.windlass.dev], resources: [planreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-plans
  labels: {{- include "windlass.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-plans}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
