{{/* The server's flags for the portal, one a line. */}}
{{- define "windlass.portalFlags" -}}
{{- $portal := .Values.portal | default dict }}
{{- if ne (empty $portal.url) (empty $portal.issuer) }}{{ fail "portal.url and portal.issuer go together" }}{{ end }}
{{- if $portal.url }}
--portal-secret-dir=/etc/windlass/portal
{{- range $key, $value := omit $portal "secret" }}
{{ if $value }}--portal-{{ kebabcase $key }}={{ $value }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
