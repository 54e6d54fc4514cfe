{{- $processes := include "windlass.processes" . | fromJson | keys | sortAlpha }}
{{- $holders := dict "metrics-guard" $processes }}
{{- range $processes }}
{{- $_ := set $holders . (list .) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: windlass-{{ . }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
  {{- with (include "windlass.settings" (list $ .) | fromJson).serviceAccountAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if not .Values.webhook.separate }}{{ $_ := set $holders "webhook" (list "operator") }}{{ end }}
{{- range $role, $accounts := $holders }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-{{ $role }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-{{ $role }}}
subjects:
  {{- range $accounts }}
  - {kind: ServiceAccount, name: windlass-{{ . }}, namespace: {{ $.Release.Namespace }}}
  {{- end }}
{{- end }}
---
# Every program asks the API server whether the reader of its metrics may have them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-metrics-guard
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
{{- /* What a process may do in the release's namespace alone. For the operator, that is to elect a leader. */}}
{{- $local := dict "operator" (list
  (dict "apiGroups" (list "coordination.k8s.io") "resources" (list "leases") "verbs" (list "get" "create" "update"))
  (dict "apiGroups" (list "") "resources" (list "events") "verbs" (list "create" "patch"))) }}
{{- range $domain := include "windlass.domains" . | fromJson }}
  {{- with $domain.localRights }}{{ $_ := set $local $domain.worker (concat (dig $domain.worker list $local) .) }}{{ end }}
{{- end }}
{{- range $process, $rules := $local }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-{{ $process }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-{{ $process }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: windlass-{{ $process }}}
subjects:
  - {kind: ServiceAccount, name: windlass-{{ $process }}, namespace: {{ $.Release.Namespace }}}
{{- end }}
