{{define "values"}}
clusterName: {{.Config.Meta.Name}}
collectors:
  daemon:
    mode: {{.CollectorMode}}
    replicas: {{given .CollectorReplicas}}
    config:
      processors:
      {{- range .Processors}}
        {{.}}: {}
      {{- end}}
      exporters:
      {{- range .Exporters}}
        {{print .Type "/" .Name}}:
          endpoint: {{.Endpoint}}
          headers:
          {{- range $name, $value := .Headers}}
            {{$name}}: {{$value}}
          {{- end}}
      {{- end}}
      service:
        pipelines:
        {{- range list "traces" "metrics" "logs"}}
          {{.}}:
            processors: {{$.Processors}}
            exporters:
            {{- range $.Exporters}}
              - {{print .Type "/" .Name}}
            {{- end}}
        {{- end}}
{{end}}
