{{/*
A service's template may define three parts: "values" for its chart, "objects" for its overlay, and "patches" for the
objects of its base. Each action prints one quoted YAML value; null and "" are then left out with their keys.
*/}}

{{/* route starts an HTTPRoute from the gateway. The caller adds the backend's name and port. */}}
{{define "route"}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: {{.Name}}}
spec:
  {{- with .Other "gateway"}}
  parentRefs:
    - {name: {{.GatewayName}}, namespace: {{.GatewayNamespace}}}
  {{- end}}
  hostnames: [{{.Host}}]
  rules:
    - backendRefs:
        -
{{- end}}

{{/* certificate starts a Certificate for the service's host. The caller adds the name of its Secret. */}}
{{define "certificate"}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: {{.Name}}}
spec:
  dnsNames: [{{.Host}}]
  issuerRef: {kind: ClusterIssuer, name: {{.Issuer}}}
  secretName:
{{- end}}
