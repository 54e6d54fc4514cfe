{{/* Of (root, authority), the webhooks of deletion protection. Asking for an Approval is their side effect. */}}
{{- define "windlass.protectionWebhooks" -}}
{{- $root := first . }}
{{- $authority := last . }}
{{- $kinds := list }}
{{- range include "windlass.domains" $root | fromJson }}{{ $kinds = concat $kinds (.protect | default list) }}{{ end }}
{{- $namespaces := list (dict "apiGroups" (list "") "apiVersions" (list "v1") "resources" (list "namespaces") "operations" (list "DELETE")) }}
{{- /* A namespace without the label may be an Environment's, but most are other people's, which an outage must not hold up. */}}
{{- $webhooks := dict
  "protection" (dict "failurePolicy" "Fail"
    "rules" (include "windlass.rules" (list $kinds (dict "apiVersions" (list "v1") "operations" (list "UPDATE" "DELETE"))) | fromJsonArray))
  "namespaces.protection" (dict "failurePolicy" "Fail" "rules" $namespaces "labelled" "Exists")
  "other-namespaces.protection" (dict "failurePolicy" "Ignore" "rules" $namespaces "labelled" "DoesNotExist") }}
{{- if $kinds }}
{{- range $name, $webhook := $webhooks }}
- name: {{ $name }}.windlass.dev
  clientConfig:
    service: {name: windlass-webhook, namespace: {{ $root.Release.Namespace }}, path: /protection/validate}
    {{- with $authority }}
    caBundle: {{ . }}
    {{- end }}
  rules: {{- toYaml $webhook.rules | nindent 4 }}
  {{- with $webhook.labelled }}
  objectSelector:
    matchExpressions: [{key: windlass.dev/environment, operator: {{ . }}}]
  {{- end }}
  matchConditions:
    - name: deleting-or-editing
      expression: "!has(oldObject.metadata.deletionTimestamp) && (object == null || object.metadata.generation != oldObject.metadata.generation)"
  admissionReviewVersions: [v1]
  failurePolicy: {{ $webhook.failurePolicy }}
  sideEffects: NoneOnDryRun
{{- end }}
{{- end }}
{{- end }}
