{{define "values"}}
grafana:
  admin: {existingSecret: {{.SecretName}}, userKey: admin-user, passwordKey: admin-password}
  grafana.ini: {server: {root_url: {{.URL .Host}}}}
  persistence: {enabled: true, size: {{gib (or .GrafanaVolumeSize 10)}}, storageClassName: {{.Class .GrafanaStorageClass}}}
prometheus:
  prometheusSpec:
    externalLabels: {cluster: {{.Config.Meta.Name}}}
    storageSpec:
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: {{.Class .PrometheusStorageClass}}
          resources: {requests: {storage: {{gib (or .PrometheusVolumeSize 50)}}}}
alertmanager:
  alertmanagerSpec:
    storage:
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: {{.Class .AlertmanagerStorageClass}}
          resources: {requests: {storage: {{gib (or .AlertmanagerVolumeSize 10)}}}}
  config:
    # The base routes alerts to this receiver, and leaves it an empty address, which Alertmanager refuses.
    receivers:
      - name: "null"
      - name: warning_alerts_receiver
        {{- if not .WebhookURL.Missing}}
        msteams_configs:
          - {webhook_url: {{.WebhookURL}}, send_resolved: true}
        {{- end}}
{{end}}

{{define "objects"}}{{if .Routed}}{{template "route" .}} {name: kube-prometheus-stack-grafana, port: 80}{{end}}{{end}}
