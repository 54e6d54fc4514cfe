needs: [organization, approval]
reconciled: [zones.admin, eventconfigs.event, apispecifications.rover, eventspecifications.rover, rovers.rover, revocations.rover]
plain: [apicategories.api, remoteorganizations.admin]
records:
  - apis.api
  - apiexposures.api
  - apisubscriptions.api
  - applications.application
  - gateways.gateway
  - routes.gateway
  - consumers.gateway
  - consumeroutes.gateway
  - identityproviders.identity
  - realms.identity
  - clients.identity
  - eventtypes.event
  - eventexposures.event
  - eventsubscriptions.event
  - eventstores.pubsub
  - publishers.pubsub
  - subscribers.pubsub
recordsMessage: only Windlass writes this kind; edit the Rover, specification, Zone or EventConfig behind it
team: [apispecifications.rover, eventspecifications.rover, rovers.rover]
mutate: [apicategories.api, remoteorganizations.admin, zones.admin, eventconfigs.event, apispecifications.rover, eventspecifications.rover, rovers.rover, revocations.rover]
validate: [apicategories.api, remoteorganizations.admin, zones.admin, eventconfigs.event, apispecifications.rover, eventspecifications.rover, rovers.rover, revocations.rover]
protect: [zones.admin, remoteorganizations.admin, eventconfigs.event, apispecifications.rover, eventspecifications.rover, rovers.rover, revocations.rover]
rights:
  operator:
    # It asks for the metadata only, but RBAC cannot tell.
    - {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
  worker:
    - {apiGroups: [""], resources: [secrets], verbs: [get, list, create, update, patch, delete]}
    # A restore takes from the audit log those that its backup lacks.
    - {apiGroups: [rover.windlass.dev], resources: [revocations], verbs: [create, restore]}
  server:
    # The REST API writes for a caller whom a token's scope, or a SubjectAccessReview, has authorized.
    - {apiGroups: [rover.windlass.dev], resources: [rovers, apispecifications, eventspecifications], verbs: [get, list, create, update, patch, delete]}
    - {apiGroups: [""], resources: [secrets], verbs: [get, create, update, delete]}
    # These say whose tokens it trusts.
    - {apiGroups: [admin.windlass.dev], resources: [environments], verbs: [list, watch]}
    - {apiGroups: [identity.windlass.dev], resources: [realms, identityproviders], verbs: [list, watch]}
    - {apiGroups: [organization.windlass.dev], resources: [teams], verbs: [list, watch]}
  events:
    - {apiGroups: [pubsub.windlass.dev], resources: [eventstores, publishers, subscribers], verbs: [list, watch]}
    - {apiGroups: [rover.windlass.dev], resources: [revocations], verbs: [list, watch]}
    - {apiGroups: [""], resources: [secrets], resourceNames: [windlass-event-store], verbs: [list, watch]}
  catalog:
    # Admission lets a team revoke only the Rovers that it may edit.
    - {apiGroups: [rover.windlass.dev], resources: [revocations], verbs: [get, list, watch, create]}
    - {apiGroups: [api.windlass.dev], resources: [apis, apicategories], verbs: [get, list, watch]}
    - {apiGroups: [event.windlass.dev], resources: [eventtypes], verbs: [get, list, watch]}
