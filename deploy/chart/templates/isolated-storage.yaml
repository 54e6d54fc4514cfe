{{- $storage := .Values.isolatedStorage }}
{{- $name := "v1.delivery.windlass.dev" }}
{{- $served := lookup "apiregistration.k8s.io/v1" "APIService" "" $name }}
{{- /* Either switch would hide the objects that the other side holds. */}}
{{- if and $served (ne $storage.enabled (not (empty (dig "spec" "service" "" $served)))) }}
  {{- fail (printf "isolatedStorage.enabled=%t would hide the delivery objects that this cluster has; see docs/isolated-storage.md" $storage.enabled) }}
{{- end }}

{{- if $storage.enabled }}
{{- if not (hasKey (include "windlass.domains" . | fromJson) "discovery") }}{{ fail "isolatedStorage.enabled needs the domain discovery or delivery" }}{{ end }}
{{- if and $storage.etcd.tlsSecret (not $storage.etcd.servers) }}{{ fail "isolatedStorage.etcd.tlsSecret needs isolatedStorage.etcd.servers" }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: windlass-apiserver
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  selector: {{- include "windlass.selector" "apiserver" | nindent 4 }}
  ports:
    - {name: api, port: 443, targetPort: api}
---
# What it takes to apply the host's admission to a request.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-apiserver
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [namespaces, services], verbs: [get, list, watch]}
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingwebhookconfigurations
      - validatingwebhookconfigurations
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    verbs: [list, watch]
---
# The authorities by which it knows the host.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-apiserver
  namespace: kube-system
  labels: {{- include "windlass.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: windlass-apiserver, namespace: {{ .Release.Namespace }}}

{{- if not $storage.etcd.servers }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: windlass-apiserver
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{- include "windlass.kept" . | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: {{ quote $storage.volume.size }}}}
  {{- with $storage.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
