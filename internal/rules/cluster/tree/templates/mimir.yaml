{{define "values"}}
{{- range list "ingester" "store_gateway" "compactor" "alertmanager"}}
{{.}}: {persistentVolume: {storageClass: {{$.Class ""}}}}
{{- end}}
{{end}}
