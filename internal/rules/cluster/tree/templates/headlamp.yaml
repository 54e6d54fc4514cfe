{{define "values"}}
{{- $issuer := .OIDCIssuerURL}}{{$client := .OIDCClientID}}
{{- if .Config.Identity.OIDC.Internal}}{{with .Other "keycloak"}}
  {{- $issuer = or $issuer (print (or .FrontendURL ($.URL .Hostname)) "/realms/" (or .Realm "opencenter"))}}{{$client = or $client .ClientID}}
{{- end}}{{end}}
{{- if $issuer}}
config:
  oidc:
    secret: {create: true}
    issuerURL: {{$issuer}}
    clientID: {{$client}}
    clientSecret: {{.First .Config.Secrets.Headlamp.OIDCClientSecret .Config.Secrets.Keycloak.ClientSecret}}
    scopes: openid,profile,email
    callbackURL: {{with .Host}}{{print "https://" . "/oidc-callback"}}{{end}}
{{- end}}
{{end}}

{{define "objects"}}{{if .Routed}}{{template "route" .}} {name: headlamp, port: 80}{{end}}{{end}}
