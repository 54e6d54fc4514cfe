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
          Rover is one application: the APIs and events that it offers and uses. Once it subscribes to
          anything or exposes an event, its credentials are in the Secret <name>-credentials.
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
                  ClientSecret is the application's secret, as secret/<name>/<key>. Without it one is generated.
                  The word rotate replaces the secret with a generated one, once.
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
                          description: Security holds the default scopes, and how
                            the gateway signs in to the upstream.
                          properties:
                            m2m:
                              description: M2M covers calls from applications.
                              properties:
                                basic:
                                  description: Basic is sent to the upstream as basic
                                    auth. It excludes scopes and externalIDP.
                                  properties:
                                    password:
                                      description: Password is the user's password,
                                        as secret/<name>/<key>.
                                      maxLength: 8192
                                      type: string
                                    username:
                                      description: Username is the user's name.
                                      maxLength: 256
                                      type: string
                                  required:
                                  - password
                                  - username
                                  type: object
                                claims:
                                  description: 'Claims is refused: stock Kong signs
                                    no token for the upstream.'
                                  properties:
                                    aud:
                                      description: Aud is the token's audience.
                                      properties:
                                        value:
                                          description: Value is the claim's text.
                                          maxLength: 256
                                          type: string
                                        valueFrom:
                                          description: ValueFrom names where the text
                                            comes from.
                                          enum:
                                          - ProviderClientId
                                          - ConsumerClientId
                                          - BasePath
                                          type: string
                                      type: object
                                  type: object
                                externalIDP:
                                  description: ExternalIDP issues the bearer tokens
                                    that are sent to the upstream.
                                  properties:
                                    basic:
                                      description: Basic is the user of the password
                                        grant, for subscribers that bring no credentials
                                        of their own.
                                      properties:
                                        password:
                                          description: Password is the user's password,
                                            as secret/<name>/<key>.
                                          maxLength: 8192
                                          type: string
                                        username:
                                          description: Username is the user's name.
                                          maxLength: 256
                                          type: string
                                      required:
                                      - password
                                      - username
                                      type: object
                                    client:
                                      description: Client is used for subscribers
                                        that bring no credentials of their own.
                                      properties:
                                        clientId:
                                          description: ClientID names the client.
                                          maxLength: 256
                                          type: string
                                        clientKey:
                                          description: ClientKey is a PEM private
                                            key that signs client assertions, as secret/<name>/<key>.
                                          maxLength: 8192
                                          type: string
                                        clientSecret:
                                          description: ClientSecret is its secret,
                                            as secret/<name>/<key>.
                                          maxLength: 8192
                                          type: string
                                        refreshToken:
                                          description: RefreshToken is for the refresh_token
                                            grant, as secret/<name>/<key>.
                                          maxLength: 8192
                                          type: string
                                      type: object
                                    grantType:
                                      description: |-
                                        GrantType is how a token is asked for. Without it, that is password if there are basic credentials,
                                        refresh_token if the client has one, and otherwise client_credentials.
                                      enum:
                                      - client_credentials
                                      - authorization_code
                                      - password
                                      - refresh_token
                                      type: string
                                    tokenEndpoint:
                                      description: TokenEndpoint is the URL that issues
                                        tokens.
                                      maxLength: 1024
                                      type: string
                                    tokenRequest:
                                      default: client_secret_basic
                                      description: TokenRequest says whether the client's
                                        secret goes in the Authorization header or
                                        in the body.
                                      enum:
                                      - client_secret_basic
                                      - client_secret_post
                                      type: string
                                  required:
                                  - tokenEndpoint
                                  type: object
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
                          description: Traffic holds rate limits, load balancing,
                            the circuit breaker and failover.
                          properties:
                            circuitBreaker:
                              description: CircuitBreaker stops calls to an upstream
                                that keeps failing.
                              properties:
                                enabled:
                                  description: Enabled turns the feature on.
                                  type: boolean
                              type: object
                            failover:
                              description: Failover names zones that serve callers
                                from other zones while this zone's gateway is down.
                              properties:
                                zones:
                                  description: Zones must be able to reach the upstreams.
                                    The first is preferred.
                                  items:
                                    maxLength: 60
                                    type: string
                                  maxItems: 10
                                  type: array
                              type: object
                            loadBalancing:
                              description: LoadBalancing says how calls are spread
                                over the upstreams.
                              properties:
                                strategy:
                                  default: RoundRobin
                                  description: Strategy is RoundRobin or LeastConnections.
                                    Both respect the weights.
                                  enum:
                                  - RoundRobin
                                  - LeastConnections
                                  type: string
                              type: object
                            rateLimit:
                              description: RateLimit caps the calls of all subscribers
                                together, and of each.
                              properties:
                                consumers:
                                  description: Consumers gives each subscriber a budget
                                    of its own.
                                  properties:
                                    default:
                                      description: Default applies to each subscriber
                                        without an override.
                                      properties:
                                        limits:
                                          description: Limits is the budget.
                                          properties:
                                            hour:
                                              description: Hour is the most calls
                                                in an hour.
                                              format: int32
                                              minimum: 0
                                              type: integer
                                            minute:
                                              description: Minute is the most calls
                                                in a minute.
                                              format: int32
                                              minimum: 0
                                              type: integer
                                            second:
                                              description: Second is the most calls
                                                in a second.
                                              format: int32
                                              minimum: 0
                                              type: integer
                                          type: object
                                      required:
                                      - limits
                                      type: object
                                    overrides:
                                      description: Overrides replace the default for
                                        single subscribers.
                                      items:
                                        description: ConsumerOverride is one subscriber's
                                          budget.
                                        properties:
                                          consumer:
                                            description: Consumer is the subscriber's
                                              client id, <group>--<team>--<application>.
                                            maxLength: 200
                                            type: string
                                          limits:
                                            description: Limits is the budget.
                                            properties:
                                              hour:
                                                description: Hour is the most calls
                                                  in an hour.
                                                format: int32
                                                minimum: 0
                                                type: integer
                                              minute:
                                                description: Minute is the most calls
                                                  in a minute.
                                                format: int32
                                                minimum: 0
                                                type: integer
                                              second:
                                                description: Second is the most calls
                                                  in a second.
                                                format: int32
                                                minimum: 0
                                                type: integer
                                            type: object
                                        required:
                                        - consumer
                                        - limits
                                        type: object
                                      maxItems: 10
                                      type: array
                                  type: object
                                provider:
                                  description: Provider is one budget for all subscribers
                                    together.
                                  properties:
                                    limits:
                                      description: Limits is the budget.
                                      properties:
                                        hour:
                                          description: Hour is the most calls in an
                                            hour.
                                          format: int32
                                          minimum: 0
                                          type: integer
                                        minute:
                                          description: Minute is the most calls in
                                            a minute.
                                          format: int32
                                          minimum: 0
                                          type: integer
                                        second:
                                          description: Second is the most calls in
                                            a second.
                                          format: int32
                                          minimum: 0
                                          type: integer
                                      type: object
                                    options:
                                      description: Options apply to this limit.
                                      properties:
                                        faultTolerant:
                                          description: FaultTolerant lets calls pass
                                            while the counters cannot be reached.
                                            The default is true.
                                          type: boolean
                                        hideClientHeaders:
                                          description: HideClientHeaders keeps the
                                            RateLimit-* and Retry-After headers from
                                            callers.
                                          type: boolean
                                      type: object
                                  type: object
                              type: object
                          type: object
                        transformation:
                          description: Transformation removes and adds request headers.
                          properties:
                            request:
                              description: Request changes the request.
                              properties:
                                headers:
                                  description: Headers changes its headers.
                                  properties:
                                    add:
                                      description: Add lists headers as name:value.
                                        Each replaces what the caller sent under that
                                        name.
                                      items:
                                        maxLength: 1024
                                        type: string
                                      maxItems: 5
                                      type: array
                                    remove:
                                      description: Remove lists header names.
                                      items:
                                        maxLength: 128
                                        type: string
                                      maxItems: 5
                                      type: array
                                  type: object
                              type: object
                          type: object
                        upstreams:
                          description: Upstreams is where the gateway sends calls.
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
                                  calls. Set it on all upstreams or on none.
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
                      description: Event offers a type of event.
                      properties:
                        additionalPublisherIds:
                          description: AdditionalPublisherIDs are the client ids of
                            other applications that may publish the type.
                          items:
                            maxLength: 255
                            type: string
                          maxItems: 20
                          type: array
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
                        eventType:
                          description: EventType is the type of an EventSpecification
                            of the same team.
                          maxLength: 253
                          type: string
                        scopes:
                          description: |-
                            Scopes are the views of the events that subscribers can ask for. The one named default is for
                            those who ask for none.
                          items:
                            description: EventScope is a provider's view of its events.
                            properties:
                              name:
                                description: Name is what subscribers ask for.
                                maxLength: 128
                                type: string
                              trigger:
                                description: Trigger says which events the view has,
                                  and which of their fields. An empty one has all.
                                properties:
                                  responseFilter:
                                    description: ResponseFilter picks fields.
                                    properties:
                                      mode:
                                        default: Include
                                        description: Mode says whether those fields
                                          are the ones to keep, or to remove.
                                        enum:
                                        - Include
                                        - Exclude
                                        type: string
                                      paths:
                                        description: Paths are dotted, such as total.amount.
                                        items:
                                          maxLength: 256
                                          type: string
                                        maxItems: 100
                                        type: array
                                    type: object
                                  selectionFilter:
                                    description: SelectionFilter picks events.
                                    properties:
                                      attributes:
                                        additionalProperties:
                                          type: string
                                        description: Attributes must all have these
                                          values.
                                        maxProperties: 50
                                        type: object
                                      expression:
                                        description: 'Expression nests "and" and "or"
                                          lists over comparisons such as {gt: {field:
                                          $.total, value: 100}}.'
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                type: object
                            required:
                            - name
                            type: object
                          maxItems: 20
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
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
                      - eventType
                      type: object
                  type: object
                maxItems: 150
                type: array
              externalIds:
                description: ExternalIDs identify the application in other systems.
                  The Zone's externalIdPolicies apply.
                items:
                  description: ExternalID identifies an application in another system.
                  properties:
                    id:
                      description: ID is the application's id there.
                      maxLength: 128
                      minLength: 1
                      type: string
                    scheme:
                      description: Scheme names the system.
                      maxLength: 32
                      pattern: ^[a-z][a-z0-9]*$
                      type: string
                  required:
                  - id
                  - scheme
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - scheme
                x-kubernetes-list-type: map
              ipRestrictions:
                description: IPRestrictions limit the addresses that the application
                  may call from.
                properties:
                  allow:
                    description: Allow lists addresses and CIDR ranges. If it has
                      any, all others are refused.
                    items:
                      maxLength: 64
                      type: string
                    maxItems: 10
                    type: array
                  deny:
                    description: Deny lists addresses and CIDR ranges that are refused,
                      even if allowed.
                    items:
                      maxLength: 64
                      type: string
                    maxItems: 10
                    type: array
                type: object
              permissions:
                description: Permissions is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              secretRotation:
                description: SecretRotation asks for a new secret. "windlass rotate-secret"
                  writes it.
                properties:
                  now:
                    description: Now ends the old secret with this revision, without
                      the Zone's grace period.
                    type: boolean
                  revision:
                    description: |-
                      Revision rotates the secret once each time it rises. It never falls: admission keeps the higher one,
                      so applying an older file changes nothing.
                    format: int64
                    minimum: 0
                    type: integer
                type: object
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
                          description: Organization is the id of the RemoteOrganization
                            that offers the API, if it is not this installation.
                          maxLength: 63
                          type: string
                        security:
                          description: Security holds the scopes asked for, and the
                            application's own credentials for the upstream.
                          properties:
                            m2m:
                              description: M2M covers the application's own calls.
                              properties:
                                basic:
                                  description: Basic replaces the exposure's basic
                                    credentials, for this application's calls.
                                  properties:
                                    password:
                                      description: Password is the user's password,
                                        as secret/<name>/<key>.
                                      maxLength: 8192
                                      type: string
                                    username:
                                      description: Username is the user's name.
                                      maxLength: 256
                                      type: string
                                  required:
                                  - password
                                  - username
                                  type: object
                                client:
                                  description: Client replaces the exposure's client
                                    at its externalIDP, for this application's calls.
                                  properties:
                                    clientId:
                                      description: ClientID names the client.
                                      maxLength: 256
                                      type: string
                                    clientKey:
                                      description: ClientKey is a PEM private key
                                        that signs client assertions, as secret/<name>/<key>.
                                      maxLength: 8192
                                      type: string
                                    clientSecret:
                                      description: ClientSecret is its secret, as
                                        secret/<name>/<key>.
                                      maxLength: 8192
                                      type: string
                                    refreshToken:
                                      description: RefreshToken is for the refresh_token
                                        grant, as secret/<name>/<key>.
                                      maxLength: 8192
                                      type: string
                                  type: object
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
                          description: Traffic holds consumer failover.
                          properties:
                            failover:
                              description: Failover also grants the API in every zone
                                that has a ConsumerFailover preset.
                              properties:
                                enabled:
                                  description: Enabled turns the feature on.
                                  type: boolean
                              type: object
                          type: object
                        transformation:
                          description: Transformation removes and adds headers of
                            this application's calls. The exposure's own changes win.
                          properties:
                            request:
                              description: Request changes the request.
                              properties:
                                headers:
                                  description: Headers changes its headers.
                                  properties:
                                    add:
                                      description: Add lists headers as name:value.
                                        Each replaces what the caller sent under that
                                        name.
                                      items:
                                        maxLength: 1024
                                        type: string
                                      maxItems: 5
                                      type: array
                                    remove:
                                      description: Remove lists header names.
                                      items:
                                        maxLength: 128
                                        type: string
                                      maxItems: 5
                                      type: array
                                  type: object
                              type: object
                          type: object
                      required:
                      - basePath
                      type: object
                    event:
                      description: Event asks for a type of event.
                      properties:
                        delivery:
                          description: Delivery says how the events arrive.
                          properties:
                            callback:
                              description: Callback is the URL to post to. Only the
                                type Callback has one.
                              maxLength: 1024
                              type: string
                            circuitBreakerOptOut:
                              description: CircuitBreakerOptOut keeps calling a callback
                                that keeps failing.
                              type: boolean
                            enforceGetHttpRequestMethodForHealthCheck:
                              description: EnforceGetHTTPRequestMethodForHealthCheck
                                probes a failing callback with GET instead of HEAD.
                              type: boolean
                            eventRetentionTime:
                              description: EventRetentionTime, such as 12h or 3d,
                                is the age past which an event is no longer delivered.
                              maxLength: 20
                              type: string
                            payload:
                              default: Data
                              description: Payload is Data for whole events, or DataRef
                                for events with a link to their data.
                              enum:
                              - Data
                              - DataRef
                              type: string
                            redeliveriesPerSecond:
                              description: RedeliveriesPerSecond limits how fast events
                                are sent again.
                              format: int32
                              minimum: 0
                              type: integer
                            retryableStatusCodes:
                              description: RetryableStatusCodes replace the default
                                list of the callback's answers after which to try
                                again.
                              items:
                                format: int32
                                maximum: 599
                                minimum: 300
                                type: integer
                              maxItems: 30
                              type: array
                            type:
                              default: Callback
                              description: Type is Callback, for a POST of each event,
                                or ServerSentEvent, for a stream that the subscriber
                                opens.
                              enum:
                              - Callback
                              - ServerSentEvent
                              type: string
                          type: object
                        eventType:
                          description: EventType is the exact type.
                          maxLength: 253
                          type: string
                        scopes:
                          description: Scopes name views of the exposure. Changing
                            them needs a new approval; until then the old ones stay
                            in force.
                          items:
                            type: string
                          maxItems: 10
                          type: array
                        trigger:
                          description: Trigger narrows what the scopes let through.
                          properties:
                            responseFilter:
                              description: ResponseFilter picks fields.
                              properties:
                                mode:
                                  default: Include
                                  description: Mode says whether those fields are
                                    the ones to keep, or to remove.
                                  enum:
                                  - Include
                                  - Exclude
                                  type: string
                                paths:
                                  description: Paths are dotted, such as total.amount.
                                  items:
                                    maxLength: 256
                                    type: string
                                  maxItems: 100
                                  type: array
                              type: object
                            selectionFilter:
                              description: SelectionFilter picks events.
                              properties:
                                attributes:
                                  additionalProperties:
                                    type: string
                                  description: Attributes must all have these values.
                                  maxProperties: 50
                                  type: object
                                expression:
                                  description: 'Expression nests "and" and "or" lists
                                    over comparisons such as {gt: {field: $.total,
                                    value: 100}}.'
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                          type: object
                      required:
                      - delivery
                      - eventType
                      type: object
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
              eventExposures:
                description: EventExposures has one entry for each exposed event type.
                items:
                  description: EventStatus is the state of one event exposure or subscription.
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
                    eventType:
                      description: EventType is the entry's type.
                      type: string
                    message:
                      description: Message says what is awaited and what to do.
                      type: string
                    reason:
                      description: Reason is Provisioned, or a reason of a false Ready
                        condition.
                      type: string
                    redeliveryUrl:
                      description: RedeliveryURL is where a subscription's dead letters
                        are listed and replayed.
                      type: string
                    subscriptionId:
                      description: SubscriptionID names a subscription in the event
                        service's URLs.
                      type: string
                    url:
                      description: URL is where to publish, or where to open the stream
                        of server-sent events.
                      type: string
                  required:
                  - eventType
                  - reason
                  type: object
                type: array
              eventSubscriptions:
                description: EventSubscriptions has one entry for each subscribed
                  event type.
                items:
                  description: EventStatus is the state of one event exposure or subscription.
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
                    eventType:
                      description: EventType is the entry's type.
                      type: string
                    message:
                      description: Message says what is awaited and what to do.
                      type: string
                    reason:
                      description: Reason is Provisioned, or a reason of a false Ready
                        condition.
                      type: string
                    redeliveryUrl:
                      description: RedeliveryURL is where a subscription's dead letters
                        are listed and replayed.
                      type: string
                    subscriptionId:
                      description: SubscriptionID names a subscription in the event
                        service's URLs.
                      type: string
                    url:
                      description: URL is where to publish, or where to open the stream
                        of server-sent events.
                      type: string
                  required:
                  - eventType
                  - reason
                  type: object
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
              secret:
                description: Secret says how long the secrets in there work.
                properties:
                  expiresAt:
                    description: ExpiresAt is when the secret stops working, if it
                      ever does.
                    format: date-time
                    type: string
                  previousExpiresAt:
                    description: PreviousExpiresAt is when the grace period of the
                      secret before it ends.
                    format: date-time
                    type: string
                  revision:
                    description: Revision is the last spec.secretRotation.revision
                      that has been carried out.
                    format: int64
                    type: integer
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
