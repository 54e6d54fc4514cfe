{{define "values"}}
ingester:
  persistence: {enabled: true, size: {{gib .VolumeSize}}, storageClass: {{.Class .StorageClass}}}
storage:
  trace:
  {{- if eq .Store "s3"}}
    backend: s3
    s3:
      bucket: {{or .BucketName (print .Config.Meta.Name "-tempo")}}
      endpoint: {{or (.Bare .S3Endpoint) "s3.amazonaws.com"}}
      region: {{.S3Region}}
      forcepathstyle: {{.S3ForcePathStyle}}
      insecure: {{.S3Insecure}}
      access_key: {{.First .Config.Secrets.Tempo.AccessKey .AWS.AccessKey}}
      secret_key: {{.First .Config.Secrets.Tempo.SecretKey .AWS.SecretAccessKey}}
  {{- else}}
    backend: local
    s3: {{.Lacks "storage_type: s3" "traces stay on the ingesters' own disks. Tempo cannot use Swift, except through its S3 API"}}
  {{- end}}
{{end}}
