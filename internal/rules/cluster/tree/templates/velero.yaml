{{define "values"}}
{{- $provider := "aws"}}{{$plugin := "velero/velero-plugin-for-aws:v1.12.2"}}
{{- if eq .Store "swift"}}{{$provider = "community.openstack.org/openstack"}}{{$plugin = "lirt/velero-plugin-for-openstack:v0.8.0"}}
{{- else if eq .Store "gcs"}}{{$provider = "gcp"}}{{$plugin = "velero/velero-plugin-for-gcp:v1.12.2"}}
{{- else if eq .Store "azure"}}{{$provider = "azure"}}{{$plugin = "velero/velero-plugin-for-microsoft-azure:v1.12.2"}}
{{- end}}
initContainers:
  - name: plugin
    image: {{$plugin}}
    volumeMounts: [{name: plugins, mountPath: /target}]
configuration:
  backupStorageLocation:
    - name: default
      default: true
      provider: {{$provider}}
      bucket: {{or .BackupBucket (print .Config.Meta.Name "-velero")}}
      config: {region: {{if eq .Store "gcs" "azure"}}null{{else}}{{or .Region .OpenStack.Region .AWS.Region}}{{end}}}
  volumeSnapshotLocation: []
credentials:
  useSecret: true
  {{- if eq .Store "swift"}}
  extraEnvVars:
    OS_AUTH_URL: {{.OpenStack.AuthURL}}
    OS_REGION_NAME: {{or .Region .OpenStack.Region}}
    OS_APPLICATION_CREDENTIAL_ID: {{.OpenStack.ApplicationCredentialID}}
    OS_APPLICATION_CREDENTIAL_SECRET: {{.OpenStack.ApplicationCredentialSecret}}
  {{- else if or (eq .Store "gcs" "azure") .AWS.AccessKey.Missing}}
  secretContents: {cloud: {{.Required "cloud"}}}
  {{- else}}
  secretContents: {cloud: {{.INI "default" false "aws_access_key_id" .AWS.AccessKey "aws_secret_access_key" .AWS.SecretAccessKey}}}
  {{- end}}
{{end}}
