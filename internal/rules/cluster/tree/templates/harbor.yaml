{{define "values"}}
externalURL: {{or .ExternalURL (.URL .Host)}}
harborAdminPassword: {{.Required "admin_password"}}
expose: {type: clusterIP, tls: {enabled: false}}
persistence:
  persistentVolumeClaim:
    registry: {size: {{gib .RegistryVolumeSize}}, storageClass: {{.Class ""}}}
  imageChartStorage:
    type: {{or .StorageType "filesystem"}}
    {{- if eq .StorageType "s3"}}
    s3: {bucket: {{.S3Bucket}}, region: {{.S3Region}}, accesskey: {{.AWS.AccessKey}}, secretkey: {{.AWS.SecretAccessKey}}}
    {{- else if eq .StorageType "swift"}}
    swift:
      authurl: {{.OpenStack.AuthURL}}
      region: {{.OpenStack.Region}}
      container: {{print .Config.Meta.Name "-harbor"}}
      username: {{.Required "swift_username"}}
      password: {{.Required "swift_password"}}
    {{- end}}
database:
  type: {{.DatabaseType}}
  {{- if eq .DatabaseType "external"}}
  external:
    host: {{.DatabaseHost}}
    port: {{print (or .DatabasePort 5432)}}
    coreDatabase: {{.DatabaseName}}
    username: {{.DatabaseUser}}
    password: {{.Required "database_password"}}
  {{- end}}
{{end}}

{{define "objects"}}
{{- if .EmitCertificate}}{{template "certificate" .}} harbor-tls{{end}}
{{- if .Routed}}{{template "route" .}} {name: harbor, port: 80}{{end}}
{{end}}
