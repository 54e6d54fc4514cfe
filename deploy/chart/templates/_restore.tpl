{{/* The users that write records. A JSON list. */}}
{{- define "windlass.writers" -}}
{{- $writers := list }}
{{- range without (include "windlass.processes" . | fromJson | keys | sortAlpha) "operator" "webhook" "apiserver" }}
  {{- $writers = append $writers (printf "system:serviceaccount:%s:windlass-%s" $.Release.Namespace .) }}
{{- end }}
{{- toJson $writers }}
{{- end }}

{{/* Of (root, authority), the webhook that lets administrators put records back. */}}
{{- define "windlass.restoreWebhook" -}}
{{- $root := first . }}
{{- $records := list }}
{{- range include "windlass.domains" $root | fromJson }}{{ $records = concat $records (.records | default list) }}{{ end }}
{{- $rules := include "windlass.rules" (list $records (dict "apiVersions" (list "v1") "operations" (list "CREATE"))) | fromJsonArray -}}
- name: restore.windlass.dev
  clientConfig:
    service: {name: windlass-webhook, namespace: {{ $root.Release.Namespace }}, path: /restore/mutate}
    {{- with last . }}
    caBundle: {{ . }}
    {{- end }}
  rules: {{- concat $rules (include "windlass.writes" (list "restoremodes.admin") | fromYamlArray) | toYaml | nindent 4 }}
  matchConditions:
    - name: not-by-windlass
      expression: {{ printf "!(request.userInfo.username in %s)" (include "windlass.writers" $root) | quote }}
  admissionReviewVersions: [v1]
  failurePolicy: Fail
  sideEffects: None
{{- end }}
