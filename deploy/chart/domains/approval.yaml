needs: [notification]
plain: [decisions.approval]
records: [approvals.approval]
recordsMessage: only Windlass writes this kind; create a Decision
# Deletion protection asks from within admission. It may store the question, but no answer.
recordsExcept: >-
  oldObject == null && request.kind.kind == "Approval" && object.spec.action == "delete" && object.spec.strategy == "Simple" &&
  object.spec.state == "Pending" && object.spec.requested.state == "Pending" && !has(object.spec.inForce) && !has(object.spec.decisions)
mutate: [decisions.approval]
validate: [decisions.approval]
rights:
  worker:
    - {apiGroups: [approval.windlass.dev], resources: [decisions], verbs: [create]}
  server:
    # A plan that it asks for on a team's behalf names the subscribers whose Approvals it may read.
    - {apiGroups: [approval.windlass.dev], resources: [approvals], verbs: [get]}
  webhook:
    - {apiGroups: [approval.windlass.dev], resources: [approvals], verbs: [create]}
  team-approver:
    - {apiGroups: [approval.windlass.dev], resources: [approvals], verbs: [get, list, watch]}
    - {apiGroups: [approval.windlass.dev], resources: [decisions], verbs: [get, list, watch, create]}
