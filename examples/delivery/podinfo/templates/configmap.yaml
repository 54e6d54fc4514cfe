apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Chart.Name }}
data:
  message: {{ .Values.message | quote }}
  region: {{ .Values.region | quote }}
