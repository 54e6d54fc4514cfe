reconciled: [configbundles.config]
team: [configbundles.config]
mutate: [configbundles.config]
validate: [configbundles.config]
rights:
  operator:
    # It asks for their metadata only.
    - {apiGroups: [""], resources: [configmaps], verbs: [list, watch]}
  worker:
    - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, update, patch, delete]}
    - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [list, patch]}
  team-member:
    - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
