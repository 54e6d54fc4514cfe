needs: [approval, discovery]
reconciled: [releases.delivery, targets.delivery, profiles.delivery]
plain: [components.delivery, componentversions.delivery, releasebindings.delivery, registrybindings.delivery, referencegrants.delivery]
records: [rendertasks.delivery, rollouts.delivery, deploymentreports.delivery]
recordsMessage: only Windlass writes this; of a Rollout you may change spec.paused and spec.rejected
recordsExcept: oldObject != null && request.kind.kind == "Rollout" && object.spec.?progress == oldObject.spec.?progress
team: &written
  - releases.delivery
  - targets.delivery
  - profiles.delivery
  - components.delivery
  - componentversions.delivery
  - releasebindings.delivery
  - registrybindings.delivery
  - referencegrants.delivery
mutate: *written
validate: [releases.delivery, targets.delivery, profiles.delivery]
rights:
  operator:
    - {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
  worker:
    - {apiGroups: [delivery.windlass.dev], resources: [components, componentversions, releasebindings], verbs: [create, update, patch, delete]}
    - {apiGroups: [""], resources: [secrets], verbs: [get]}
  server:
    - {apiGroups: [delivery.windlass.dev], resources: [targets], verbs: [get, list]}
    - {apiGroups: [delivery.windlass.dev], resources: [deploymentreports], verbs: [get, create, update]}
    # The keys that notifications are checked with.
    - {apiGroups: [""], resources: [secrets], verbs: [get]}
  team-member:
    - &steer {apiGroups: [delivery.windlass.dev], resources: [rollouts], verbs: [update, patch]}
  admin:
    - *steer
