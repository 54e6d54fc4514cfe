# What teams may do. A Team's workflow binds the first three.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-team-member
rules:
  - apiGroups: [rover.windlass.dev]
    resources: [rovers, apispecifications]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [delivery.windlass.dev]
    resources: [components, componentversions, releases, targets, profiles, releasebindings, registries, registrybindings, referencegrants]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [delivery.windlass.dev]
    resources: [rollouts]
    verbs: [update, patch]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
  # Every kind, so that "kubectl get windlass" works in the team's namespace.
  - apiGroups:
      - admin.windlass.dev
      - api.windlass.dev
      - application.windlass.dev
      - approval.windlass.dev
      - delivery.windlass.dev
      - gateway.windlass.dev
      - identity.windlass.dev
      - organization.windlass.dev
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-team-approver
rules:
  - apiGroups: [approval.windlass.dev]
    resources: [approvals]
    verbs: [get, list, watch]
  - apiGroups: [approval.windlass.dev]
    resources: [decisions]
    verbs: [get, list, watch, create]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-catalog
rules:
  - apiGroups: [api.windlass.dev]
    resources: [apis]
    verbs: [get, list, watch]
  - apiGroups: [organization.windlass.dev]
    resources: [groups, teams]
    verbs: [get, list, watch]
---
# "windlass approvals" finds a user's teams by way of the Environments, which hold nothing private.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-environments
rules:
  - apiGroups: [admin.windlass.dev]
    resources: [environments]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-environments
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-environments}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
