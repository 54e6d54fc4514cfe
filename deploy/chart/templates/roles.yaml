{{- $all := include "windlass.allDomains" . | fromJson }}
{{- $read := list "get" "list" "watch" }}
{{- $write := list "create" "update" "patch" "delete" "deletecollection" }}

{{- /* Reading covers domains that are off too: their kinds exist, and other domains look at them. */}}
{{- $groups := list }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
  {{- $groups = append $groups (base $path | splitList "_" | first) }}
{{- end }}
{{- $readAll := dict "apiGroups" (uniq $groups) "resources" (list "*") "verbs" $read }}
{{- $readNamespaces := dict "apiGroups" (list "") "resources" (list "namespaces") "verbs" $read }}
{{- $report := dict "apiGroups" (list "") "resources" (list "events") "verbs" (list "get" "create") }}
{{- $admin := list "admin.windlass.dev" }}
{{- $roles := dict
  "operator" (list $readAll $readNamespaces)
  "webhook" (list $readAll $readNamespaces)
  "worker" (list $readAll $readNamespaces $report (dict "apiGroups" $admin "resources" (list "restoremodes/status") "verbs" (list "update")))
  "server" list
  "admin" (list $readAll (dict "apiGroups" $admin "resources" (list "restoremodes") "verbs" $write))
  "viewer" (list $readAll)
  "team-member" (list $readAll)
  "team-approver" list
  "catalog" list }}

{{- range $domain := include "windlass.domains" . | fromJson }}
  {{- $reconciled := $domain.reconciled | default list }}
  {{- $statuses := list }}
  {{- range $reconciled }}{{ $statuses = append $statuses (regexReplaceAll "^[^.]+" . "${0}/status") }}{{ end }}
  {{- $grants := list
    (list $domain.worker (concat $reconciled $statuses) (list "patch"))
    (list $domain.worker $domain.records (without $write "deletecollection"))
    (list "team-member" $domain.team $write)
    (list "admin" (concat $reconciled ($domain.plain | default list)) $write)
    (list "admin" $domain.records (list "create" "delete"))
    (list "admin" $domain.kinds (list "restore")) }}
  {{- if $domain.ownWorker }}
    {{- $_ := set $roles $domain.worker (list $readNamespaces $report) }}
    {{- $visible := $domain.kinds }}
    {{- range $domain.needs }}{{ $visible = concat $visible (get $all .).kinds }}{{ end }}
    {{- $wildcards := list }}
    {{- range $visible }}{{ $wildcards = append $wildcards (regexReplaceAll "^[^.]+" . "*") }}{{ end }}
    {{- $grants = prepend $grants (list $domain.worker (uniq $wildcards) $read) }}
  {{- end }}
  {{- range $grants }}
    {{- $rules := include "windlass.rules" (list (index . 1) (dict "verbs" (index . 2))) | fromJsonArray }}
    {{- $_ := set $roles (first .) (concat (get $roles (first .)) $rules) }}
  {{- end }}
  {{- range $role, $rules := $domain.rights }}
    {{- $role = ternary $domain.worker $role (eq $role "worker") }}
    {{- $_ := set $roles $role (concat (dig $role list $roles) $rules) }}
  {{- end }}
{{- end }}

{{- range $role, $rules := $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-{{ $role }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
rules: {{- $rules | default list | uniq | toYaml | nindent 2 }}
{{- end }}
---
# "windlass approvals" finds a user's teams by way of the Environments, so admission keeps literal secrets out of those.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-environments
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - {apiGroups: [admin.windlass.dev], resources: [environments], verbs: [get, list]}
  # Every worker, and whoever wonders why nothing happens, looks whether a restore is under way.
  - {apiGroups: [admin.windlass.dev], resources: [restoremodes], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-environments
  labels: {{- include "windlass.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-environments}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
