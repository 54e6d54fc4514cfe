optIn: true
ownWorker: true
needs: [approval]
# Teams get no right to these: an instance's pods can read every Secret of their namespace, and claim any host name.
reconciled: [codeinstances.code]
mutate: [codeinstances.code]
validate: [codeinstances.code]
args:
  worker:
    - "{{ with (.Values.code).domain }}--code-domain={{ . }}{{ end }}"
    - "{{ with ((.Values.code).gitlab).chart }}--gitlab-chart={{ . }}{{ end }}"
    - "{{ with ((.Values.code).gitlab).version }}--gitlab-chart-version={{ . }}{{ end }}"
    - "{{ with ((.Values.code).opensearch).chart }}--opensearch-chart={{ . }}{{ end }}"
    - "{{ with ((.Values.code).opensearch).version }}--opensearch-chart-version={{ . }}{{ end }}"
rights:
  operator:
    # It asks for the metadata of these only.
    - {apiGroups: [""], resources: [persistentvolumeclaims, secrets], verbs: [list, watch]}
    - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [list, watch]}
    - {apiGroups: [batch], resources: [jobs], verbs: [list, watch]}
  worker:
    # An Environment's pause holds its instances too.
    - {apiGroups: [admin.windlass.dev], resources: [environments], verbs: [get, list, watch]}
    - {apiGroups: [approval.windlass.dev], resources: [approvals], verbs: [create, patch]}
    - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get]}
    # The kinds that the two charts hold, with Windlass's values. None is RBAC, and none is outside a namespace.
    - {apiGroups: [""], resources: [configmaps, persistentvolumeclaims, secrets, services], verbs: &install [get, list, watch, create, update, patch, delete]}
    - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: *install}
    - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: *install}
    - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: *install}
    - {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: *install}
    - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *install}
