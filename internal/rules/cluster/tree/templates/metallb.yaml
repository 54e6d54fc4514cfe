{{define "objects"}}
{{- range .IPAddressPools}}
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: {{.Name}}}
spec: {addresses: {{.Addresses}}, autoAssign: {{.AutoAssign}}}
---
apiVersion: metallb.io/v1beta1
kind: L2Advertisement
metadata: {name: {{.Name}}}
spec: {ipAddressPools: [{{.Name}}]}
{{- end}}
{{end}}
