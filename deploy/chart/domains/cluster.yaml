optIn: true
ownWorker: true
imageSuffix: -tofu
needs: [organization, approval, delivery, discovery]
reconciled: [clusters.cluster]
mutate: [clusters.cluster]
validate: [clusters.cluster]
rights:
  worker:
    - {apiGroups: [approval.windlass.dev], resources: [approvals], verbs: [create, patch]}
    - {apiGroups: [delivery.windlass.dev], resources: [targets], verbs: [create, update, delete]}
    # Credentials, and the kubeconfig beside each Cluster.
    - {apiGroups: [""], resources: [secrets], verbs: [get, create, update, delete]}
# OpenTofu's state and its lock.
localRights:
  - {apiGroups: [""], resources: [secrets], verbs: [list]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, delete]}
args:
  worker:
    - --cluster-namespace={{ .Release.Namespace }}
    - --cluster-work-dir=/tmp/clusters
