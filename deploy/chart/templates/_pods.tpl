{{/* Of (root, process), the process's settings over the defaults. JSON. */}}
{{- define "windlass.settings" -}}
{{- $root := index . 0 }}
{{- $settings := deepCopy $root.Values.defaults }}
{{- if include "windlass.holdsEtcd" . }}{{ $_ := set $settings "replicas" 1 }}{{ end }}
{{- range $key, $value := dig (index . 1) dict $root.Values.processes }}{{ $_ := set $settings $key $value }}{{ end }}
{{- toJson $settings }}
{{- end }}

{{/* Of (root, process), something if the process has the built-in etcd. */}}
{{- define "windlass.holdsEtcd" -}}
{{- if and (eq (index . 1) "apiserver") (not (index . 0).Values.isolatedStorage.etcd.servers) }}true{{ end }}
{{- end }}

{{/* Of (root, "webhook" or "metrics"), the names in that certificate. The first serves all that the API server calls. A JSON list. */}}
{{- define "windlass.hosts" -}}
{{- $hosts := list }}
{{- range ternary (list "webhook" "apiserver") (list "metrics") (eq (index . 1) "webhook") }}
  {{- $hosts = append $hosts (printf "windlass-%s.%s.svc" . (index $ 0).Release.Namespace) }}
{{- end }}
{{- toJson $hosts }}
{{- end }}

{{- define "windlass.selector" -}}
app.kubernetes.io/name: windlass
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* The process that serves admission. */}}
{{- define "windlass.admitter" -}}
{{- ternary "webhook" "operator" .Values.webhook.separate }}
{{- end }}

{{/* Of (root, process), the Secrets that it mounts, by their folder in /etc/windlass. JSON. */}}
{{- define "windlass.secrets" -}}
{{- $root := index . 0 }}
{{- $process := index . 1 }}
{{- $secrets := dict "metrics" "windlass-metrics-tls" }}
{{- if eq $process (include "windlass.admitter" $root) }}{{ $_ := set $secrets "webhook" "windlass-webhook-tls" }}{{ end }}
{{- if and (eq $process "server") ($root.Values.portal).url }}{{ $_ := set $secrets "portal" ($root.Values.portal.secret | default "windlass-portal") }}{{ end }}
{{- with include "windlass.audit" . | fromJson }}{{ $_ := set $secrets "audit" .secret }}{{ end }}
{{- if eq $process "apiserver" }}
  {{- $secrets = dict "webhook" "windlass-webhook-tls" "etcd" $root.Values.isolatedStorage.etcd.tlsSecret }}
{{- else if not (has $process (list "webhook" "events")) }}
  {{- $temporal := $root.Values.temporal }}
  {{- $secrets = merge $secrets (dict "temporal-ca" $temporal.tls.caSecret "temporal-client" $temporal.tls.clientSecret "temporal-api-key" $temporal.apiKeySecret) }}
{{- end }}
{{- range $folder, $secret := $secrets }}{{ if not $secret }}{{ $_ := unset $secrets $folder }}{{ end }}{{ end }}
{{- toJson $secrets }}
{{- end }}

{{/* Of (root, process, program, its domains), the flags, one a line. */}}
{{- define "windlass.flags" -}}
{{- $root := index . 0 }}
{{- $process := index . 1 }}
{{- $values := $root.Values }}
--log-level={{ $values.logLevel }}
{{- if eq $process "apiserver" }}
--address=0.0.0.0:9443
--cert-dir=/etc/windlass/webhook
{{ with $values.isolatedStorage.etcd.servers }}--etcd-servers={{ join "," . }}{{ else }}--data-dir=/var/lib/windlass/etcd{{ end }}
{{ if $values.isolatedStorage.etcd.tlsSecret }}--etcd-cert-dir=/etc/windlass/etcd{{ end }}
{{- else }}
{{ include "windlass.managerFlags" . }}
{{- end }}
{{- end }}

{{/* Of the same, the flags of the operator, the workers, the server and the event service. */}}
{{- define "windlass.managerFlags" -}}
{{- $root := index . 0 }}
{{- $process := index . 1 }}
{{- $program := index . 2 }}
{{- $domains := index . 3 }}
{{- $values := $root.Values }}
--probe-address=:8081
--metrics-address=:8443
--metrics-cert-dir=/etc/windlass/metrics
{{ with $domains }}--domains={{ join "," . }}{{ end }}

{{- if not (has $process (list "webhook" "events")) }}
--temporal-address={{ $values.temporal.address }}
--temporal-namespace={{ $values.temporal.namespace }}
{{ if $values.temporal.tls.enabled }}--temporal-tls{{ end }}
{{ if $values.temporal.tls.caSecret }}--temporal-tls-ca=/etc/windlass/temporal-ca/ca.crt{{ end }}
{{ if $values.temporal.tls.clientSecret }}--temporal-tls-cert=/etc/windlass/temporal-client/tls.crt{{ end }}
{{ if $values.temporal.tls.clientSecret }}--temporal-tls-key=/etc/windlass/temporal-client/tls.key{{ end }}
{{ with $values.temporal.tls.serverName }}--temporal-tls-server-name={{ . }}{{ end }}
{{ if $values.temporal.apiKeySecret }}--temporal-api-key-file=/etc/windlass/temporal-api-key/api-key{{ end }}
{{- end }}

{{- if eq $process (include "windlass.admitter" $root) }}
--webhook-address=:9443
--webhook-cert-dir=/etc/windlass/webhook
--worker-user=system:serviceaccount:{{ $root.Release.Namespace }}:windlass-worker
--server-user=system:serviceaccount:{{ $root.Release.Namespace }}:windlass-server
{{- else if eq $process "operator" }}
--webhook-address=0
{{- end }}

{{- if eq $process "webhook" }}
--admission-only
{{- else if eq $process "operator" }}
--leader-elect
--leader-elect-namespace={{ $root.Release.Namespace }}
--drift-interval={{ $values.driftInterval }}
{{- else if eq $process "server" }}
--address=:8090
{{ include "windlass.portalFlags" $root }}
{{- else if eq $process "events" }}
--address=:8090
{{- else }}
--installation={{ $values.installation }}
{{- with include "windlass.audit" (list $root $process) | fromJson }}
--audit-log={{ .log }}
--audit-key-file=/etc/windlass/audit/key
{{- end }}
{{- end }}

{{- range $domain := include "windlass.domains" $root | fromJson }}
{{- if or (ne $program "worker") (eq $process $domain.worker) }}
{{- range dig "args" $program list $domain }}
{{ tpl . $root }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
