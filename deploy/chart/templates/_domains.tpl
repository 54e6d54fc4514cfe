{{/* Every file in domains/ by name, with "enabled" and the name of its "worker" added. JSON. */}}
{{- define "windlass.allDomains" -}}
{{- $all := dict }}
{{- range $path, $_ := .Files.Glob "domains/*.yaml" }}
  {{- $name := base $path | trimSuffix ".yaml" }}
  {{- $domain := $.Files.Get $path | fromYaml }}
  {{- with $domain.Error }}{{ fail (printf "%s: %s" $path .) }}{{ end }}
  {{- $_ := set $domain "enabled" (dig $name (not $domain.optIn) $.Values.domains) }}
  {{- $_ := set $domain "worker" (ternary (print "worker-" $name) "worker" (not (empty $domain.ownWorker))) }}
  {{- $_ := set $domain "kinds" (concat ($domain.reconciled | default list) ($domain.plain | default list) ($domain.records | default list)) }}
  {{- $_ := set $all $name $domain }}
{{- end }}
{{- range $name, $_ := .Values.domains }}
  {{- if not (hasKey $all $name) }}{{ fail (printf "domains.%s: there is no such domain; there are %s" $name (keys $all | sortAlpha | join ", ")) }}{{ end }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* The domains that are on. JSON. */}}
{{- define "windlass.domains" -}}
{{- $all := include "windlass.allDomains" . | fromJson }}
{{- $enabled := dict }}
{{- range $name, $domain := $all }}
  {{- if $domain.enabled }}
    {{- range $domain.needs }}
      {{- if not (dig . "enabled" false $all) }}{{ fail (printf "the domain %s needs %s: set domains.%s=true or domains.%s=false" $name . . $name) }}{{ end }}
    {{- end }}
    {{- $_ := set $enabled $name $domain }}
  {{- end }}
{{- end }}
{{- if not $enabled }}{{ fail "domains: every domain is off" }}{{ end }}
{{- toJson $enabled }}
{{- end }}

{{/* Each process by name, with the domains that it runs. JSON. */}}
{{- define "windlass.processes" -}}
{{- $domains := include "windlass.domains" . | fromJson }}
{{- $names := keys $domains | sortAlpha }}
{{- $processes := dict "operator" $names "server" list }}
{{- if $domains.api }}{{ $_ := set $processes "events" list }}{{ end }}
{{- if .Values.webhook.separate }}{{ $_ := set $processes "webhook" $names }}{{ end }}
{{- if .Values.isolatedStorage.enabled }}{{ $_ := set $processes "apiserver" list }}{{ end }}
{{- range $name, $domain := $domains }}
  {{- $_ := set $processes $domain.worker (append (dig $domain.worker list $processes) $name) }}
{{- end }}
{{- toJson $processes }}
{{- end }}

{{/* Of (kinds, fields), one rule per API group, each with the fields. A JSON list. */}}
{{- define "windlass.rules" -}}
{{- $fields := index . 1 }}
{{- $groups := dict }}
{{- range index . 0 }}
  {{- $kind := splitn "." 2 . }}
  {{- $_ := set $groups $kind._1 (append (dig $kind._1 list $groups) $kind._0) }}
{{- end }}
{{- $rules := list }}
{{- range $group, $resources := $groups }}
  {{- $rules = append $rules (merge (dict "apiGroups" (list (print $group ".windlass.dev")) "resources" $resources) $fields) }}
{{- end }}
{{- toJson $rules }}
{{- end }}

{{- define "windlass.labels" -}}
app.kubernetes.io/name: windlass
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
{{- end }}

{{/* The annotations of what holds data, so that no tool deletes it with the chart. */}}
{{- define "windlass.kept" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}

{{/* Admission rules that match creating and updating the given kinds. */}}
{{- define "windlass.writes" -}}
{{- include "windlass.rules" (list . (dict "apiVersions" (list "v1") "operations" (list "CREATE" "UPDATE"))) | fromJsonArray | toYaml }}
{{- end }}
