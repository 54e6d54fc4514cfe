{{define "values"}}{{$vcenter := .Config.Secrets.VSphereCSI}}
global:
  config:
    global:
      cluster-id: {{.Config.Cluster.ClusterName}}
      port: {{$vcenter.Port}}
      insecure-flag: {{eq $vcenter.InsecureFlag "true"}}
    vcenter:
      {{$vcenter.VCenterHost}}:
        server: {{$vcenter.VCenterHost}}
        user: {{$vcenter.Username}}
        password: {{$vcenter.Password}}
        datacenters: {{given (.Split $vcenter.Datacenters)}}
    {{- if not .StorageClasses}}
    storageclass: {enabled: true, default: true, expansion: true, name: {{.Class ""}}, datastoreurl: {{.Filled $vcenter.DatastoreURL}}}
    {{- end}}
{{end}}

{{define "objects"}}
{{- range .StorageClasses}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{.Name}}
  annotations:
    storageclass.kubernetes.io/is-default-class: {{print (eq .Name ($.Class ""))}}
provisioner: csi.vsphere.vmware.com
parameters: {datastoreurl: {{or .DatastoreURL ($.Filled $.Config.Secrets.VSphereCSI.DatastoreURL)}}}
reclaimPolicy: {{.ReclaimPolicy}}
volumeBindingMode: {{.VolumeBindingMode}}
allowVolumeExpansion: {{.AllowExpansion}}
{{- end}}
{{end}}
