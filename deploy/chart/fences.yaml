# Teams' namespaces are made at run time, so RBAC can give the programs only cluster-wide rights. Each entry here becomes a
# policy that takes back a part which leads to other accounts' rights. A write that matches the rule must meet one of "passes".
tokens:
  accounts: [server, worker, worker-cluster, worker-code]
  rule: {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}
  passes:
    - "!(object.type in ['kubernetes.io/service-account-token', 'bootstrap.kubernetes.io/token'])"
  message: Windlass makes no tokens for the cluster
secrets:
  accounts: [server]
  rule: {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE, DELETE]}
  passes:
    - &teams has(namespaceObject.metadata.labels) && 'windlass.dev/team' in namespaceObject.metadata.labels
  message: Windlass's server writes Secrets only in teams' namespaces
namespaces:
  accounts: [worker]
  rule: {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [UPDATE, DELETE]}
  passes:
    - has(oldObject.metadata.annotations) && 'windlass.dev/owner' in oldObject.metadata.annotations
  message: Windlass changes only the namespaces that it made
bindings:
  accounts: [worker]
  rule: {apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], resources: [rolebindings], operations: [CREATE, UPDATE, DELETE]}
  passes:
    - "(object == null ? oldObject : object).roleRef.name == 'windlass-catalog'"
    - *teams
  message: outside teams' namespaces, Windlass binds only windlass-catalog
workloads:
  accounts: [worker]
  rule: {apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets, daemonsets], operations: [UPDATE]}
  passes:
    - object.spec.template.spec == oldObject.spec.template.spec
  message: Windlass restarts a workload, and does not change what it runs
