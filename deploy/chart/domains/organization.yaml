needs: [notification]
reconciled: &kinds [environments.admin, groups.organization, teams.organization]
mutate: *kinds
validate: *kinds
protect: *kinds
rights:
  operator:
    - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [list, watch]}
    # For teams' tokens. It asks for the metadata only, but RBAC cannot tell.
    - {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
  worker:
    # These go with their Environment.
    - {apiGroups: [admin.windlass.dev], resources: [zones], verbs: [delete]}
    - {apiGroups: [organization.windlass.dev], resources: [groups, teams], verbs: [delete]}
    - {apiGroups: [""], resources: [namespaces], verbs: [create, update, delete]}
    - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, create, update, delete]}
    - apiGroups: [rbac.authorization.k8s.io]
      resources: [clusterroles]
      resourceNames: [windlass-team-member, windlass-team-approver, windlass-catalog]
      verbs: [bind]
  team-member:
    - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, patch, delete]}
    - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
  team-approver:
    - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
  catalog:
    - {apiGroups: [organization.windlass.dev], resources: [groups, teams], verbs: [get, list, watch]}
