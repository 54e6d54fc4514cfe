apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-metrics-reader
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}

{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (include "windlass.labels" . | fromYaml) $monitoring.labels }}
{{- if $monitoring.serviceMonitor }}
---
# Prometheus gets a token that may get /metrics and nothing else.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: windlass-metrics-reader
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: windlass-metrics-reader
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations:
    kubernetes.io/service-account.name: windlass-metrics-reader
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-metrics-reader
  labels: {{- include "windlass.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-metrics-reader}
subjects:
  - {kind: ServiceAccount, name: windlass-metrics-reader, namespace: {{ .Release.Namespace }}}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: windlass
  namespace: {{ .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "windlass.selector" "metrics" | nindent 6 }}
  endpoints:
    - port: metrics
      scheme: https
      authorization:
        credentials: {name: windlass-metrics-reader, key: token}
      tlsConfig:
        serverName: windlass-metrics.{{ .Release.Namespace }}.svc
        ca:
          secret: {name: windlass-metrics-tls, key: ca.crt}
{{- end }}

{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: windlass
  namespace: {{ .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
spec: {{- .Files.Get "monitoring/alerts.yaml" | trim | nindent 2 }}
{{- end }}

{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: windlass-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict "grafana_dashboard" "1") $labels | toYaml | nindent 4 }}
data:
  windlass.json: {{ .Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
