apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ .Values.fullnameOverride }}}
spec:
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers: [{name: main, image: stand-in}]
{{- range .Values.extraObjects }}
---
{{ toYaml . }}
{{- end }}
