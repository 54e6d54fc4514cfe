{{- /* Helm never upgrades what is in crds/, so these are templates. They stay when a domain is off or the chart is uninstalled. */}}
{{- if .Values.crds }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- $definition := $.Files.Get $path | fromYaml }}
{{- if not (and $.Values.isolatedStorage.enabled (eq $definition.spec.group "delivery.windlass.dev")) }}
{{- $_ := merge $definition.metadata.annotations (include "windlass.kept" $ | fromYaml) }}
---
{{ toYaml $definition }}
{{- end }}
{{- end }}
{{- end }}
