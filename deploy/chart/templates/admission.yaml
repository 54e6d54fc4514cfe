{{- $domains := include "windlass.domains" . | fromJson }}
{{- $source := .Values.certificates.source }}
{{- $authority := .Values.certificates.caBundle | b64enc }}

{{- /* These Secrets are made here, because the webhooks must name the same authority. An upgrade keeps them. */}}
{{- if eq $source "helm" }}
{{- range list "webhook" "metrics" }}
{{- $data := (lookup "v1" "Secret" $.Release.Namespace (printf "windlass-%s-tls" .)).data }}
{{- if not $data }}
  {{- $signer := genCAWithKey "windlass" 3650 (genPrivateKey "ecdsa") }}
  {{- $issued := genSignedCertWithKey (print "windlass-" .) nil (include "windlass.hosts" (list $ .) | fromJsonArray) 3650 $signer (genPrivateKey "ecdsa") }}
  {{- $data = dict "ca.crt" (b64enc $signer.Cert) "tls.crt" (b64enc $issued.Cert) "tls.key" (b64enc $issued.Key) }}
{{- end }}
{{- if eq . "webhook" }}{{ $authority = get $data "ca.crt" }}{{ end }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: windlass-{{ . }}-tls
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
data: {{- toYaml $data | nindent 2 }}
{{- end }}
{{- end }}

{{- range $verb, $kind := dict "mutate" "Mutating" "validate" "Validating" }}
---
# Admission fails closed. Only an object that is being deleted, and whose spec stays, passes unseen, so that
# a finalizer can come off while the operator is down.
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata:
  name: windlass
  labels: {{- include "windlass.labels" $ | nindent 4 }}
  {{- if eq $source "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/windlass-webhook
  {{- end }}
webhooks:
  {{- range $name, $domain := $domains }}
  {{- with get $domain $verb }}
  - name: {{ $name }}.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: {{ $.Release.Namespace }}, path: /{{ $name }}/{{ $verb }}}
      {{- with $authority }}
      caBundle: {{ . }}
      {{- end }}
    rules: {{- include "windlass.writes" . | nindent 6 }}
    matchConditions:
      - name: not-merely-leaving
        expression: "oldObject == null || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec"
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  {{- end }}
  {{- end }}
  {{- if eq $verb "mutate" }}{{ include "windlass.restoreWebhook" (list $ $authority) | nindent 2 }}{{ end }}
  {{- if eq $verb "mutate" }}{{ include "windlass.planWebhook" (list $ $authority) | nindent 2 }}{{ end }}
  {{- if eq $verb "validate" }}{{ include "windlass.protectionWebhooks" (list $ $authority) | nindent 2 }}{{ end }}
{{- end }}

{{- if .Values.isolatedStorage.enabled }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.delivery.windlass.dev
  labels: {{- include "windlass.labels" . | nindent 4 }}
  {{- if eq $source "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/windlass-webhook
  {{- end }}
spec:
  group: delivery.windlass.dev
  version: v1
  groupPriorityMinimum: 1000
  versionPriority: 100
  service: {name: windlass-apiserver, namespace: {{ .Release.Namespace }}, port: 443}
  {{- with $authority }}
  caBundle: {{ . }}
  {{- end }}
{{- end }}
