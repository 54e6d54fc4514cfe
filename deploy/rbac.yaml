# What the operator and the worker may do.
apiVersion: v1
kind: Namespace
metadata:
  name: windlass-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: windlass-operator
  namespace: windlass-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-operator
rules:
  - apiGroups:
      - admin.windlass.dev
      - api.windlass.dev
      - application.windlass.dev
      - approval.windlass.dev
      - delivery.windlass.dev
      - gateway.windlass.dev
      - identity.windlass.dev
      - organization.windlass.dev
      - rover.windlass.dev
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # It asks for the metadata of these only, but RBAC cannot tell.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-operator}
subjects:
  - {kind: ServiceAccount, name: windlass-operator, namespace: windlass-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-leader-election
  namespace: windlass-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-leader-election
  namespace: windlass-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: windlass-leader-election}
subjects:
  - {kind: ServiceAccount, name: windlass-operator, namespace: windlass-system}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: windlass-worker
  namespace: windlass-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-worker
rules:
  # What people write: the worker reports on it and takes its finalizer off.
  - apiGroups: [admin.windlass.dev, organization.windlass.dev, rover.windlass.dev]
    resources: [environments, zones, groups, teams, apispecifications, rovers]
    verbs: [get, list, watch, patch]
  - apiGroups: [admin.windlass.dev, organization.windlass.dev, rover.windlass.dev]
    resources: [environments/status, zones/status, groups/status, teams/status, apispecifications/status, rovers/status]
    verbs: [patch]
  # These go with their Environment.
  - apiGroups: [admin.windlass.dev, organization.windlass.dev]
    resources: [zones, groups, teams]
    verbs: [delete]
  # Records.
  - apiGroups: [api.windlass.dev, application.windlass.dev, gateway.windlass.dev, identity.windlass.dev]
    resources: ["*"]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [delivery.windlass.dev]
    resources: [releases, targets, profiles, registries]
    verbs: [get, list, watch, patch]
  - apiGroups: [delivery.windlass.dev]
    resources: [releases/status, targets/status, profiles/status, registries/status]
    verbs: [patch]
  - apiGroups: [delivery.windlass.dev]
    resources: [referencegrants, registrybindings]
    verbs: [get, list, watch]
  - apiGroups: [delivery.windlass.dev]
    resources: [components, componentversions, releasebindings, rendertasks, rollouts, deploymentreports]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [approval.windlass.dev]
    resources: [approvals]
    verbs: [get, list, watch, create, update]
  - apiGroups: [approval.windlass.dev]
    resources: [decisions]
    verbs: [get, list, watch, create]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [get, list, create, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [windlass-team-member, windlass-team-approver, windlass-catalog]
    verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-worker
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-worker}
subjects:
  - {kind: ServiceAccount, name: windlass-worker, namespace: windlass-system}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: windlass-server
  namespace: windlass-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-server
rules:
  - apiGroups: [delivery.windlass.dev]
    resources: [registries, targets]
    verbs: [get, list]
  - apiGroups: [delivery.windlass.dev]
    resources: [deploymentreports]
    verbs: [get, create, update]
  # The keys that webhooks are checked with.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-server
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-server}
subjects:
  - {kind: ServiceAccount, name: windlass-server, namespace: windlass-system}
