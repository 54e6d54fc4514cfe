{{/* Of (root, authority), the webhook that answers a PlanReview, and refuses to let one be stored. */}}
{{- define "windlass.planWebhook" -}}
- name: plan.windlass.dev
  clientConfig:
    service: {name: windlass-webhook, namespace: {{ (first .).Release.Namespace }}, path: /plan/mutate}
    {{- with last . }}
    caBundle: {{ . }}
    {{- end }}
  rules: {{- include "windlass.writes" (list "planreviews.plan") | nindent 4 }}
  admissionReviewVersions: [v1]
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 30
{{- end }}
