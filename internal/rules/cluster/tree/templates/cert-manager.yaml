{{define "objects"}}
{{- if .CreateClusterIssuer}}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: {{print "letsencrypt-" .Config.Meta.Name}}}
spec:
  acme:
    server: {{or .LetsEncryptServer "https://acme-v02.api.letsencrypt.org/directory"}}
    privateKeySecretRef: {name: letsencrypt-account}
    {{- template "acme" .}}
{{- end}}
{{- range .Issuers}}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: {{.Name}}}
spec:
  {{- if eq .Type "selfsigned"}}
  selfSigned: {}
  {{- else if eq .Type "ca"}}
  ca: {secretName: {{print .Name "-ca"}}}
  {{- else}}
  acme:
    server: {{or .Server $.LetsEncryptServer "https://acme-v02.api.letsencrypt.org/directory"}}
    privateKeySecretRef: {name: {{print .Name "-account"}}}
    {{- template "acme" $}}
  {{- end}}
{{- end}}
{{end}}

{{define "acme"}}
    email: {{or .Email .Config.Cluster.AdminEmail}}
    solvers:
    {{- $secrets := .Config.Secrets.CertManager}}
    {{- range $name, $account := $secrets.AWS}}{{if .Enabled}}
      - selector: {dnsZones: {{.DNSZones}}}
        dns01:
          route53:
            region: {{or .Region $.Region}}
            accessKeyIDSecretRef: {name: {{$.SecretName}}, key: {{$.Key "aws" $name "aws_access_key"}}}
            secretAccessKeySecretRef: {name: {{$.SecretName}}, key: {{$.Key "aws" $name "aws_secret_access_key"}}}
    {{- end}}{{end}}
    {{- range $name, $account := $secrets.Cloudflare}}{{if .Enabled}}
      - selector: {dnsZones: {{.DNSZones}}}
        dns01:
          cloudflare:
            apiTokenSecretRef: {name: {{$.SecretName}}, key: {{$.Key "cloudflare" $name "api_token"}}}
    {{- end}}{{end}}
    {{- if and (eq .DNSProvider "route53") (not $secrets.AWSAccessKey.Missing)}}
      - selector: {dnsZones: {{.DNSZones}}}
        dns01:
          route53:
            region: {{.Region}}
            accessKeyIDSecretRef: {name: {{.SecretName}}, key: aws-access-key}
            secretAccessKeySecretRef: {name: {{.SecretName}}, key: aws-secret-access-key}
    {{- else if and (eq .DNSProvider "cloudflare") (not $secrets.CloudflareAPIToken.Missing)}}
      - selector: {dnsZones: {{.DNSZones}}}
        dns01:
          cloudflare:
            apiTokenSecretRef: {name: {{.SecretName}}, key: cloudflare-api-token}
    {{- else if eq .DNSProvider "designate" "clouddns" "azuredns"}}
      - {{.Note "dns_provider" "only route53 and cloudflare are generated; add your own ClusterIssuer with custom_resources"}}
    {{- end}}
    {{- with .Other "gateway"}}
      - http01:
          gatewayHTTPRoute:
            parentRefs:
              - {kind: Gateway, name: {{.GatewayName}}, namespace: {{.GatewayNamespace}}}
    {{- end}}
{{- end}}
