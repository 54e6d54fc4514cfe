{{define "objects"}}
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: {{.GatewayClass}}}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: {{.GatewayName}}
  annotations:
    cert-manager.io/cluster-issuer: {{if .Other "cert-manager"}}{{.Issuer}}{{end}}
spec:
  gatewayClassName: {{.GatewayClass}}
  listeners:
  {{- range .Listeners}}
    - name: {{.Name}}
      port: {{.Port}}
      protocol: {{.Protocol}}
      hostname: {{.Hostname}}
      allowedRoutes: {namespaces: {from: All}}
      {{- if or .TLSSecretName (eq .Protocol "HTTPS" "TLS")}}
      tls:
        certificateRefs: [{name: {{or .TLSSecretName (print .Name "-tls")}}}]
      {{- end}}
  {{- else}}
    # Plain HTTP admits cert-manager's challenges, and no service's route.
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: Same}}}
    {{- range .Published}}
    - name: {{print .Name "-https"}}
      port: 443
      protocol: HTTPS
      hostname: {{.Host}}
      tls:
        certificateRefs: [{name: {{print .Name "-tls"}}}]
      allowedRoutes:
        namespaces:
          from: Selector
          selector: {matchLabels: {kubernetes.io/metadata.name: {{.Namespace}}}}
    {{- end}}
  {{- end}}
{{end}}
