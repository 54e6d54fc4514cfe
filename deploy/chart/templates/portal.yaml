{{- if (.Values.portal).url }}
{{- $groups := list }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
  {{- $groups = append $groups (base $path | splitList "_" | first) }}
{{- end }}
# The server reads and decides for a person only after a SubjectAccessReview has said that they may.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-portal
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - {apiGroups: {{ uniq $groups | toJson }}, resources: ["*"], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [approval.windlass.dev], resources: [decisions], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-portal
  labels: {{- include "windlass.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-portal}
subjects:
  - {kind: ServiceAccount, name: windlass-server, namespace: {{ .Release.Namespace }}}
{{- end }}
