{{define "values"}}{{$cloud := .OpenStack}}
clusterID: {{.Config.Cluster.ClusterName}}
secret:
  enabled: true
  create: true
  hostMount: false
  name: cinder-csi-cloud-config
  data:
    cloud.conf: {{.INI "Global" true "auth-url" $cloud.AuthURL "region" $cloud.Region "tls-insecure" $cloud.Insecure
      "application-credential-id" $cloud.ApplicationCredentialID "application-credential-secret" $cloud.ApplicationCredentialSecret}}
storageClass:
  delete: {isDefault: {{eq (.Class "") "csi-cinder-sc-delete"}}}
  retain: {isDefault: {{eq (.Class "") "csi-cinder-sc-retain"}}}
{{end}}
