{{define "patches"}}
# With manual approval, not even the first version would be installed.
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: keycloak-subscription}
spec: {installPlanApproval: Automatic}
---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: postgres-cluster}
spec:
  {{- if .DatabaseHost}}
  numberOfInstances: 0
  {{- end}}
  volume: {storageClass: {{.Class ""}}}
  enableLogicalBackup: {{given .BackupEnabled}}
  logicalBackupSchedule: {{.BackupSchedule}}
{{end}}

{{define "objects"}}
apiVersion: k8s.keycloak.org/v2alpha1
kind: Keycloak
metadata: {name: keycloak}
spec:
  instances: {{.Instances}}
  startOptimized: false
  {{- if or .Image.Repository .Image.Tag}}
  image: {{print (or .Image.Repository "quay.io/keycloak/keycloak") ":" (or .Image.Tag "26.4.2")}}
  {{- end}}
  hostname: {hostname: {{or .FrontendURL (.URL .Host)}}}
  ingress: {enabled: false}
  proxy: {headers: xforwarded}
  http:
    httpEnabled: true
    tlsSecret: {{if .TLSEnabled}}{{or .TLSSecretName "keycloak-tls"}}{{end}}
  bootstrapAdmin:
    user: {secret: keycloak-admin}
  db:
    vendor: postgres
    host: {{or .DatabaseHost "postgres-cluster.keycloak.svc"}}
    port: {{given .DatabasePort}}
    database: {{or .DatabaseName "keycloak"}}
    poolMinSize: {{given .DBPoolMinSize}}
    poolInitialSize: {{given .DBPoolInitialSize}}
    poolMaxSize: {{given .DBPoolMaxSize}}
    {{- $database := "keycloak.postgres-cluster.credentials.postgresql.acid.zalan.do"}}
    {{- if .DatabaseHost}}{{$database = "keycloak-database"}}{{end}}
    usernameSecret: {name: {{$database}}, key: username}
    passwordSecret: {name: {{$database}}, key: password}
  resources:
    requests: {cpu: {{.ResourceRequestsCPU}}, memory: {{.ResourceRequestsMemory}}}
    limits: {cpu: {{.ResourceLimitsCPU}}, memory: {{.ResourceLimitsMemory}}}
  additionalOptions:
    - {name: metrics-enabled, value: "true"}
    - {{with .LogLevel}}{name: log-level, value: {{.}}}{{end}}
    - {{with .LogFormat}}{name: log-console-output, value: {{if eq . "json"}}json{{else}}default{{end}}}{{end}}
    - {{if .CacheEnabled}}{name: cache, value: ispn}{{end}}
    - {{with .CacheStack}}{name: cache-stack, value: {{.}}}{{end}}
---
apiVersion: v1
kind: Secret
metadata: {name: keycloak-admin}
stringData: {username: admin, password: {{.Config.Secrets.Keycloak.AdminPassword}}}
{{- if .DatabaseHost}}
---
apiVersion: v1
kind: Secret
metadata: {name: keycloak-database}
stringData: {username: {{or .DatabaseUser "keycloak"}}, password: {{.Required "database_password"}}}
{{- end}}
{{- if gt .MaxReplicas .MinReplicas}}{{if .ResourceRequestsCPU}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: keycloak}
spec:
  scaleTargetRef: {apiVersion: k8s.keycloak.org/v2alpha1, kind: Keycloak, name: keycloak}
  minReplicas: {{given .MinReplicas}}
  maxReplicas: {{.MaxReplicas}}
{{- end}}{{end}}
{{- if or .RealmImportEnabled .Config.Identity.OIDC.Internal}}{{template "realm" .}}{{end}}
{{- if and .TLSEnabled (not .TLSSecretName)}}{{template "certificate" .}} keycloak-tls{{end}}
{{- if .Routed}}{{template "route" .}} {name: keycloak-service, port: 8080}{{end}}
{{end}}

{{define "realm"}}
{{- $confidential := not .Config.Secrets.Keycloak.ClientSecret.Missing}}
---
apiVersion: k8s.keycloak.org/v2alpha1
kind: KeycloakRealmImport
metadata: {name: realm}
spec:
  keycloakCRName: keycloak
  {{- if $confidential}}
  placeholders:
    CLIENT_SECRET: {secret: {name: {{.SecretName}}, key: client-secret}}
  {{- end}}
  realm:
    realm: {{or .Realm "opencenter"}}
    enabled: true
    groups:
    {{- range .RealmGroups}}
      - name: {{.}}
    {{- end}}
    users:
      - {{with .RealmAdminEmail}}{username: {{.}}, email: {{.}}, enabled: true, requiredActions: [UPDATE_PASSWORD]}{{end}}
    {{- with .SMTPHost}}
    smtpServer: {host: {{.}}, port: {{with $.SMTPPort}}{{print .}}{{end}}, from: {{$.SMTPFrom}}, starttls: {{print $.SMTPStartTLS}}}
    {{- end}}
    clients:
      - clientId: {{.ClientID}}
        publicClient: {{not $confidential}}
        secret: {{if $confidential}}${CLIENT_SECRET}{{end}}
        redirectUris:
          - http://localhost:8000
          - {{with .Other "headlamp"}}{{with .Hostname}}{{print "https://" . "/oidc-callback"}}{{end}}{{end}}
        protocolMappers:
          - name: groups
            protocol: openid-connect
            protocolMapper: oidc-group-membership-mapper
            config: {claim.name: groups, full.path: "false", id.token.claim: "true", access.token.claim: "true"}
{{- end}}
