{{- $settings := .Values.certificates }}
{{- if ne (eq $settings.source "existing") (not (empty $settings.caBundle)) }}{{ fail "certificates.caBundle and certificates.source=existing go together" }}{{ end }}
{{- if and $settings.issuerRef (ne $settings.source "cert-manager") }}{{ fail "certificates.issuerRef needs certificates.source=cert-manager" }}{{ end }}

{{- if eq $settings.source "cert-manager" }}
{{- range list "webhook" "metrics" }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: windlass-{{ . }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  secretName: windlass-{{ . }}-tls
  dnsNames: {{ include "windlass.hosts" (list $ .) }}
  issuerRef: {{- $settings.issuerRef | default (dict "name" "windlass-authority") | toYaml | nindent 4 }}
{{- end }}

{{- if not $settings.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: windlass-self-signed
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
# With a lasting authority, the API server trusts the old and the new certificate while pods pick up a renewal.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: windlass-authority
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  secretName: windlass-authority
  commonName: windlass
  isCA: true
  duration: 87600h
  privateKey: {rotationPolicy: Never}
  issuerRef: {name: windlass-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: windlass-authority
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  ca: {secretName: windlass-authority}
{{- end }}
{{- end }}
