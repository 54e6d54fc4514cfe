{{- $admitter := include "windlass.admitter" . }}
apiVersion: v1
kind: Service
metadata:
  name: windlass-webhook
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  selector: {{- include "windlass.selector" $admitter | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
{{- range $process, $_ := pick (include "windlass.processes" . | fromJson) "server" "events" }}
---
apiVersion: v1
kind: Service
metadata:
  name: windlass-{{ $process }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  selector: {{- include "windlass.selector" $process | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: windlass-metrics
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.selector" "metrics" | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: windlass}
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}

{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- /* Isolated storage calls the webhook itself. */}}
{{- $webhookFrom := $policy.webhookFrom }}
{{- if and $webhookFrom .Values.isolatedStorage.enabled }}
  {{- $webhookFrom = append $webhookFrom (dict "podSelector" (dict "matchLabels" (include "windlass.selector" "apiserver" | fromYaml))) }}
{{- end }}
{{- range $process, $_ := include "windlass.processes" . | fromJson }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: windlass-{{ $process }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "windlass.selector" $process | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- $callers := dict "8443" $policy.metricsFrom }}
  {{- if eq $process $admitter }}{{ $_ := set $callers "9443" $webhookFrom }}{{ end }}
  {{- if eq $process "apiserver" }}{{ $callers = dict "9443" $policy.webhookFrom }}{{ end }}
  {{- if eq $process "server" }}{{ $_ := set $callers "8090" $policy.serverFrom }}{{ end }}
  {{- if eq $process "events" }}{{ $_ := set $callers "8090" $policy.eventsFrom }}{{ end }}
  ingress:
    {{- range $port, $peers := $callers }}
    - ports: [{port: {{ $port }}}]
      {{- with $peers }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53}
        # A policy sees the port behind a Service, and OpenShift's DNS has this one.
        - {port: 5353, protocol: UDP}
        - {port: 5353}
        {{- range $policy.apiServerPorts }}
        - {port: {{ . }}}
        {{- end }}
        {{- if not (has $process (list "webhook" "apiserver" "events")) }}
        - {port: {{ splitList ":" $.Values.temporal.address | last }}}
        {{- end }}
    {{- if eq $process "apiserver" }}
    - ports: [{port: 9443}]
      to:
        - podSelector:
            matchLabels: {{- include "windlass.selector" $admitter | nindent 14 }}
    {{- end }}
    {{- if and $policy.egress (not (has $process (list "operator" "webhook"))) }}
    {{- toYaml $policy.egress | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
