{{define "values"}}
persistence: {defaultClassReplicaCount: {{given .DefaultReplicaCount}}}
defaultSettings:
  defaultReplicaCount: {{given .DefaultReplicaCount}}
  defaultDataPath: {{.DefaultDataPath}}
  storageOverProvisioningPercentage: {{.StorageOverProvisioningPercentage}}
  storageMinimalAvailablePercentage: {{.StorageMinimalAvailablePercentage}}
defaultBackupStore:
  backupTarget: {{.BackupTarget}}
  backupTargetCredentialSecret: {{.BackupTargetCredentialSecret}}
{{end}}

{{define "objects"}}{{.Note "hostname" "Longhorn's pages ask nobody to sign in; add a guarded route with custom_resources"}}{{end}}
