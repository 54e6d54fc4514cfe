{{define "values"}}
{{- $secrets := .Config.Secrets.Loki}}{{$bucket := or .BucketName .SwiftContainerName (print .Config.Meta.Name "-loki")}}
loki:
  schemaConfig:
    configs:
      - {from: "2025-01-01", store: tsdb, schema: v13, object_store: {{or .Store "s3"}}, index: {prefix: index_, period: 24h}}
{{- if not .Store}}
minio: {enabled: true, persistence: {storageClass: {{.Class .StorageClass}}}}
{{- else}}
  storage:
    type: {{.Store}}
    bucketNames: {chunks: {{$bucket}}, ruler: {{$bucket}}, admin: {{$bucket}}}
    {{- if eq .Store "swift"}}
    swift:
      auth_url: {{or .SwiftAuthURL .OpenStack.AuthURL}}
      auth_version: {{or .SwiftAuthVersion 3}}
      region_name: {{or .SwiftRegion .OpenStack.Region}}
      container_name: {{or .SwiftContainerName $bucket}}
      user_domain_name: {{.SwiftUserDomainName}}
      domain_name: {{.SwiftDomainName}}
      application_credential_id: {{or .SwiftApplicationCredentialID .OpenStack.ApplicationCredentialID}}
      application_credential_secret: {{$secrets.SwiftApplicationCredentialSecret}}
      password: {{$secrets.SwiftPassword}}
    {{- else}}
    s3:
      endpoint: {{.S3Endpoint}}
      region: {{.S3Region}}
      s3ForcePathStyle: {{.S3ForcePathStyle}}
      insecure: {{.S3Insecure}}
      accessKeyId: {{.First $secrets.S3AccessKeyID .AWS.AccessKey}}
      secretAccessKey: {{.First $secrets.S3SecretAccessKey .AWS.SecretAccessKey}}
    {{- end}}
{{- end}}
{{- range list "write" "backend"}}
{{.}}: {persistence: {size: {{gib $.VolumeSize}}, storageClass: {{$.Class $.StorageClass}}}}
{{- end}}
{{end}}
