{{- /* The chart's content is in units.json. Nothing from there is evaluated: it only passes through toJson. */}}
{{- range $unit := .Files.Get "units.json" | fromJsonArray }}
{{- $name := printf "%s-%s" $.Release.Name $unit.suffix }}
{{- if gt (len $name) 53 }}
{{- $name = printf "%s-%s" (trunc 42 $name | trimSuffix ".") (sha256sum $name | trunc 10) }}
{{- end }}
{{- $metadata := dict "name" $name "namespace" $.Release.Namespace "labels" $unit.labels "annotations" $unit.annotations }}
{{- $install := dict "remediation" (dict "retries" 3) }}
{{- $release := dict "releaseName" $name "interval" "10m" "chartRef" (dict "kind" "OCIRepository" "name" $name) "install" $install }}
{{- $_ := set $release "upgrade" (dict "remediation" (dict "retries" 3) "chartNameChangeStrategy" "InPlaceUpdate") }}
{{- $_ := set $release "test" (dict "enable" true) }}
{{- $_ := set $release "driftDetection" (dict "mode" "enabled") }}
{{- $_ := set $release "values" (mergeOverwrite $unit.values ($.Values.overrides | default dict)) }}
{{- with $unit.targetNamespace }}
{{- $_ := set $release "targetNamespace" . }}
{{- $_ := set $install "createNamespace" true }}
{{- end }}
{{- with $unit.defaults }}
{{- $_ := set $release "valuesFrom" (list (dict "kind" "ConfigMap" "name" (printf "%s-values" $name))) }}
{{- $watched := dict "name" (printf "%s-values" $name) "namespace" $.Release.Namespace "labels" (dict "reconcile.fluxcd.io/watch" "Enabled") }}
---
{{ dict "apiVersion" "v1" "kind" "ConfigMap" "metadata" $watched "data" (dict "values.yaml" .) | toJson }}
{{- end }}
---
{{ dict "apiVersion" "source.toolkit.fluxcd.io/v1" "kind" "OCIRepository" "metadata" $metadata "spec" $unit.source | toJson }}
---
{{ dict "apiVersion" "helm.toolkit.fluxcd.io/v2" "kind" "HelmRelease" "metadata" $metadata "spec" $release | toJson }}
{{- end }}
