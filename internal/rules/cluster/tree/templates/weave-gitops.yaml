{{define "values"}}{{$hash := .Config.Secrets.WeaveGitOps.PasswordHash}}
{{- if $hash.Missing}}
adminUser: {{.Lacks "secrets.weave_gitops.password_hash" "nobody can sign in. Make one with \"gitops get bcrypt-hash\""}}
{{- else}}
adminUser: {create: true, username: admin, passwordHash: {{$hash}}}
{{- end}}
{{end}}

{{define "objects"}}
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: weave-gitops}
spec: {type: oci, url: "oci://ghcr.io/weaveworks/charts", interval: 1h}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: weave-gitops}
spec:
  interval: {{.Config.GitOps.Flux.Interval}}
  chart:
    spec:
      chart: weave-gitops
      version: 4.0.36
      sourceRef: {kind: HelmRepository, name: weave-gitops}
  valuesFrom:
    - {kind: Secret, name: weave-gitops-values-override, valuesKey: override.yaml, optional: true}
{{- if .Routed}}{{template "route" .}} {name: weave-gitops, port: 9001}{{end}}
{{end}}
