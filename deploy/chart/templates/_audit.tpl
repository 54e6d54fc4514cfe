{{/* Of (root, process), the audit log's values if the process keeps it, with its "log" and "env" added. JSON. */}}
{{- define "windlass.audit" -}}
{{- $audit := merge (deepCopy ((first .).Values.audit | default dict)) (dict "secret" "windlass-audit") }}
{{- if and $audit.bucket $audit.claim }}{{ fail "set audit.bucket or audit.claim, not both" }}{{ end }}
{{- if and (eq (last .) "worker") (or $audit.bucket $audit.claim) }}
  {{- $_ := set $audit "log" ($audit.bucket | default "/var/lib/windlass/audit") }}
  {{- range ternary (list) (list "access-key-id" "secret-access-key") (empty $audit.bucket) }}
    {{- $source := dict "secretKeyRef" (dict "name" $audit.secret "key" . "optional" true) }}
    {{- $_ := set $audit "env" (append ($audit.env | default list) (dict "name" (print "AWS_" (replace "-" "_" . | upper)) "valueFrom" $source)) }}
  {{- end }}
  {{- toJson $audit }}
{{- else }}{}{{ end }}
{{- end }}
