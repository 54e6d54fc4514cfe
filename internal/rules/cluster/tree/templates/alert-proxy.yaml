{{define "values"}}
secrets:
  coreAccountId: {name: {{.SecretName}}, key: core-account-number}
  overseerDeviceId: {name: {{.SecretName}}, key: core-device-id}
  accountServiceToken: {name: {{.SecretName}}, key: account-service-token}
  alertManagerBaseUrl: {name: alert-manager, key: url}
{{end}}

{{define "objects"}}
apiVersion: v1
kind: Secret
metadata: {name: alert-manager}
stringData: {url: {{or .AlertManagerBaseURL "http://alertmanager-operated.observability:9093"}}}
{{- if .Routed}}{{template "route" .}} {name: alert-proxy, port: 80}{{end}}
{{end}}
