apiVersion: v1
kind: ConfigMap
metadata:
  name: calico
data:
  values: {{ toJson .Values | quote }}
