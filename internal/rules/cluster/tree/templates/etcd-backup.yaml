{{define "objects"}}
{{- if or (not .S3Host) .AWS.AccessKey.Missing}}
{{.Lacks "s3_host and secrets.global.aws.application" "no backups are made"}}
{{- else}}
{{- /* kubeadm and Kubespray's own installation of etcd keep its certificates differently. */}}
{{- $dir := "/etc/ssl/etcd/ssl"}}{{$ca := "ca.pem"}}{{$cert := "admin-$(NODE).pem"}}{{$key := "admin-$(NODE)-key.pem"}}
{{- $kubespray := eq .Config.Infrastructure.Provider "openstack" "vmware" "baremetal"}}
{{- if or .Config.Cluster.Kubernetes.Security.K8sHardening (not $kubespray)}}
  {{- $dir = "/etc/kubernetes/pki/etcd"}}{{$ca = "ca.crt"}}{{$cert = "healthcheck-client.crt"}}{{$key = "healthcheck-client.key"}}
{{- end}}
apiVersion: v1
kind: Secret
metadata: {name: etcd-backup}
stringData:
  AWS_ACCESS_KEY_ID: {{.AWS.AccessKey}}
  AWS_SECRET_ACCESS_KEY: {{.AWS.SecretAccessKey}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: etcd-backup}
spec:
  schedule: 0 1 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          hostNetwork: true
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
          tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
          initContainers:
            - name: snapshot
              image: {{print (or .Image.Repository "registry.k8s.io/etcd") ":" (or .Image.Tag "3.6.4-0")}}
              command: [etcdctl, snapshot, save, /snapshot/etcd.db]
              env:
                - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
                - {name: ETCDCTL_ENDPOINTS, value: "https://127.0.0.1:2379"}
                - {name: ETCDCTL_CACERT, value: {{print "/certificates/" $ca}}}
                - {name: ETCDCTL_CERT, value: {{print "/certificates/" $cert}}}
                - {name: ETCDCTL_KEY, value: {{print "/certificates/" $key}}}
              volumeMounts:
                - {name: snapshot, mountPath: /snapshot}
                - {name: certificates, mountPath: /certificates, readOnly: true}
          containers:
            - name: upload
              image: amazon/aws-cli:2.22.35
              command: [aws, s3, cp, /snapshot/etcd.db, {{print "s3://" .Config.Meta.Name "-etcd-backup/$(POD).db"}}]
              envFrom: [{secretRef: {name: etcd-backup}}]
              env:
                - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
                - {name: AWS_ENDPOINT_URL, value: {{.URL .S3Host}}}
                - {name: AWS_DEFAULT_REGION, value: {{or .S3Region .AWS.Region "us-east-1"}}}
              volumeMounts: [{name: snapshot, mountPath: /snapshot}]
          volumes:
            - {name: snapshot, emptyDir: {}}
            - {name: certificates, hostPath: {path: {{$dir}}, type: Directory}}
{{- end}}
{{end}}
