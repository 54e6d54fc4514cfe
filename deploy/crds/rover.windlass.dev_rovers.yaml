---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rovers.rover.windlass.dev
spec:
  group: rover.windlass.dev
  names:
    categories:
    - windlass
    kind: Rover
    listKind: RoverList
    plural: rovers
    singular: rover
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.zone
      name: Zone
      type: string
    - jsonPath: .status.clientId
      name: Client ID
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Rover is one application: the APIs it offers and the APIs it calls. Once it subscribes to
          anything, its credentials are in the Secret <name>-credentials.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: RoverSpec says what an application offers and uses.
            properties:
              authentication:
                description: Authentication says how the application asks for tokens.
                properties:
                  m2m:
                    description: M2M covers the client-credentials grant.
                    properties:
                      tokenRequest:
                        default: client_secret_basic
                        description: TokenRequest is how the application sends its
                          secret. Keycloak takes both ways from every client.
                        enum:
                        - client_secret_basic
                        - client_secret_post
                        type: string
                    type: object
                type: object
              clientSecret:
                description: |-
                  ClientSecret is the application's secret, as secret/<name>/<key>. Without it the current
                  secret stays, and a first one is generated.
                maxLength: 8192
                type: string
              exposures:
                description: Exposures are what the application offers.
                items:
                  description: Exposure is one thing that an application offers.
                  properties:
                    agentic:
                      description: Agentic is not supported and is refused.
                      x-kubernetes-preserve-unknown-fields: true
                    api:
                      description: API offers an HTTP API through the gateway.
                      properties:
                        approval:
                          default: {}
                          description: Approval says who must agree to a subscription.
                          properties:
                            strategy:
                              default: Simple
                              description: Strategy is Auto (nobody), Simple (one
                                approver) or FourEyes (two people).
                              enum:
                              - Auto
                              - Simple
                              - FourEyes
                              type: string
                            trustedTeams:
                              description: TrustedTeams need no approval. The exposing
                                team is always trusted.
                              items:
                                description: TrustedTeam names a Team.
                                properties:
                                  group:
                                    description: Group of the team.
                                    maxLength: 60
                                    type: string
                                  team:
                                    description: Team is the team's name within its
                                      group.
                                    maxLength: 60
                                    type: string
                                required:
                                - group
                                - team
                                type: object
                              maxItems: 10
                              type: array
                          type: object
                        basePath:
                          description: BasePath is the base path of an ApiSpecification
                            of the same team.
                          maxLength: 200
                          type: string
                        security:
                          description: Security holds the default scopes.
                          properties:
                            m2m:
                              description: M2M covers calls from applications.
                              properties:
                                basic:
                                  description: Basic is not supported and is refused.
                                  x-kubernetes-preserve-unknown-fields: true
                                claims:
                                  description: Claims is not supported and is refused.
                                  x-kubernetes-preserve-unknown-fields: true
                                externalIDP:
                                  description: ExternalIDP is not supported and is
                                    refused.
                                  x-kubernetes-preserve-unknown-fields: true
                                scopes:
                                  description: Scopes are given to subscribers that
                                    ask for none. The API must declare each.
                                  items:
                                    type: string
                                  maxItems: 10
                                  type: array
                              type: object
                          type: object
                        traffic:
                          description: Traffic is not supported and is refused.
                          x-kubernetes-preserve-unknown-fields: true
                        transformation:
                          description: Transformation is not supported and is refused.
                          x-kubernetes-preserve-unknown-fields: true
                        upstreams:
                          description: Upstreams is where the gateway sends calls.
                            One is supported.
                          items:
                            description: Upstream is a server behind the gateway.
                            properties:
                              url:
                                description: URL is an http or https URL. What follows
                                  the base path in a call is appended to it.
                                maxLength: 1024
                                type: string
                              weight:
                                description: Weight is this upstream's share of the
                                  calls. A sole upstream gets them all.
                                format: int32
                                maximum: 100
                                minimum: 1
                                type: integer
                            required:
                            - url
                            type: object
                          maxItems: 12
                          minItems: 1
                          type: array
                        visibility:
                          default: Enterprise
                          description: |-
                            Visibility says who may subscribe: applications in any zone (World), in zones that are not
                            internet-facing (Enterprise), or in this application's zone (Zone).
                          enum:
                          - World
                          - Enterprise
                          - Zone
                          type: string
                      required:
                      - basePath
                      - upstreams
                      type: object
                    event:
                      description: Event is not supported and is refused.
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                maxItems: 150
                type: array
              externalIds:
                description: ExternalIDs is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              ipRestrictions:
                description: IPRestrictions is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              permissions:
                description: Permissions is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              subscriptions:
                description: Subscriptions are what the application uses.
                items:
                  description: Subscription is one thing that an application uses.
                  properties:
                    agentic:
                      description: Agentic is not supported and is refused.
                      x-kubernetes-preserve-unknown-fields: true
                    api:
                      description: API asks for access to an HTTP API.
                      properties:
                        basePath:
                          description: BasePath of the API.
                          maxLength: 200
                          type: string
                        organization:
                          description: Organization is not supported and is refused.
                          type: string
                        security:
                          description: Security holds the scopes asked for.
                          properties:
                            m2m:
                              description: M2M covers the application's own calls.
                              properties:
                                basic:
                                  description: Basic is not supported and is refused.
                                  x-kubernetes-preserve-unknown-fields: true
                                client:
                                  description: Client is not supported and is refused.
                                  x-kubernetes-preserve-unknown-fields: true
                                scopes:
                                  description: |-
                                    Scopes replace the exposure's default scopes. The API must declare each.
                                    Changing them needs a new approval; until then the old ones stay in force.
                                  items:
                                    type: string
                                  maxItems: 10
                                  type: array
                              type: object
                          type: object
                        traffic:
                          description: Traffic is not supported and is refused.
                          x-kubernetes-preserve-unknown-fields: true
                        transformation:
                          description: Transformation is not supported and is refused.
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - basePath
                      type: object
                    event:
                      description: Event is not supported and is refused.
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                maxItems: 150
                type: array
              zone:
                description: Zone is the name of the Zone that the application runs
                  in.
                maxLength: 60
                pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                type: string
            required:
            - zone
            type: object
          status:
            default:
              observedGeneration: -1
            description: RoverStatus says what works, and what is awaited from whom.
            properties:
              apiExposures:
                description: APIExposures has one entry for each exposed API.
                items:
                  description: EntryStatus is the state of one exposure or subscription.
                  properties:
                    approval:
                      description: Approval is the Approval of a subscription.
                      properties:
                        name:
                          description: Name of the object.
                          type: string
                        namespace:
                          description: Namespace of the object.
                          type: string
                      required:
                      - name
                      - namespace
                      type: object
                    basePath:
                      description: BasePath of the API.
                      type: string
                    message:
                      description: Message says what is awaited and what to do.
                      type: string
                    reason:
                      description: Reason is Provisioned, or a reason of a false Ready
                        condition.
                      type: string
                    url:
                      description: URL is where to call the API. It is set while the
                        route or the grant exists.
                      type: string
                  required:
                  - basePath
                  - reason
                  type: object
                type: array
              apiSubscriptions:
                description: APISubscriptions has one entry for each subscribed API.
                items:
                  description: EntryStatus is the state of one exposure or subscription.
                  properties:
                    approval:
                      description: Approval is the Approval of a subscription.
                      properties:
                        name:
                          description: Name of the object.
                          type: string
                        namespace:
                          description: Namespace of the object.
                          type: string
                      required:
                      - name
                      - namespace
                      type: object
                    basePath:
                      description: BasePath of the API.
                      type: string
                    message:
                      description: Message says what is awaited and what to do.
                      type: string
                    reason:
                      description: Reason is Provisioned, or a reason of a false Ready
                        condition.
                      type: string
                    url:
                      description: URL is where to call the API. It is set while the
                        route or the grant exists.
                      type: string
                  required:
                  - basePath
                  - reason
                  type: object
                type: array
              clientId:
                description: ClientID is the application's client id in Keycloak.
                type: string
              conditions:
                description: Conditions are Ready, Processing and, while the spec
                  is invalid, Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              credentials:
                description: Credentials names the Secret with client-id, client-secret,
                  token-url and gateway-url.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
