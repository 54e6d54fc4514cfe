needs: [delivery]
reconciled: [registries.delivery]
team: [registries.delivery]
mutate: [registries.delivery]
validate: [registries.delivery]
rights:
  server:
    - {apiGroups: [delivery.windlass.dev], resources: [registries], verbs: [get, list]}
    # The keys that webhooks are checked with.
    - {apiGroups: [""], resources: [secrets], verbs: [get]}
