---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: zones.admin.windlass.dev
spec:
  group: admin.windlass.dev
  names:
    categories:
    - windlass
    kind: Zone
    listKind: ZoneList
    plural: zones
    singular: zone
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.visibility
      name: Visibility
      type: string
    - jsonPath: .status.links.gatewayUrl
      name: Gateway
      type: string
    - jsonPath: .spec.gateway.dedicated
      name: Dedicated
      priority: 1
      type: boolean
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
          Zone is one Kong gateway and one Keycloak that applications can be placed in.
          Deleting it removes everything that Windlass made in both.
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
            description: ZoneSpec says where a zone's gateway and identity provider
              are.
            properties:
              aiGateway:
                description: AIGateway is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              allowedUpstreams:
                description: |-
                  AllowedUpstreams admits loopback, link-local, private and cluster-internal upstreams, which are otherwise
                  refused. An entry is a host name, a pattern such as *.shop.svc, an address or a CIDR range.
                items:
                  maxLength: 253
                  type: string
                maxItems: 100
                type: array
              externalIdPolicies:
                description: ExternalIDPolicies are checked against the externalIds
                  of the zone's Rovers.
                items:
                  description: ExternalIDPolicy says what a zone's Rovers must or
                    may have in spec.externalIds.
                  properties:
                    pattern:
                      description: Pattern is a regular expression (RE2) that the
                        id must match.
                      maxLength: 256
                      type: string
                    required:
                      description: Required refuses Rovers without such an id.
                      type: boolean
                    scheme:
                      description: Scheme names the kind of id.
                      maxLength: 32
                      pattern: ^[a-z][a-z0-9]*$
                      type: string
                  required:
                  - pattern
                  - scheme
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - scheme
                x-kubernetes-list-type: map
              gateway:
                description: Gateway is the Kong that serves this zone's APIs.
                properties:
                  admin:
                    description: Admin says how to reach Kong's Admin API.
                    properties:
                      clientId:
                        description: ClientID and ClientSecret get a bearer token
                          for the Admin API, by the client-credentials grant.
                        maxLength: 255
                        type: string
                      clientSecret:
                        description: ClientSecret is that client's secret, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      header:
                        description: Header is sent with every call to the Admin API,
                          such as an API key.
                        properties:
                          name:
                            description: Name of the header, such as apikey, Kong-Admin-Token
                              or Authorization.
                            pattern: ^[A-Za-z0-9_-]{1,64}$
                            type: string
                          value:
                            description: Value of the header, as secret/<name>/<key>.
                            maxLength: 8192
                            type: string
                        required:
                        - name
                        - value
                        type: object
                      tokenUrl:
                        description: TokenURL is where that client gets its tokens.
                          It defaults to the realm rover of the Zone's Keycloak.
                        maxLength: 1024
                        type: string
                      url:
                        description: URL of the Admin API. Kong must run with a database.
                        maxLength: 1024
                        type: string
                    required:
                    - url
                    type: object
                  dedicated:
                    description: |-
                      Dedicated declares that this Kong serves Windlass alone. Windlass then closes the whole gateway by
                      default, so new routes need no wait. It is refused while Kong holds routes of others.
                    type: boolean
                  hopUrl:
                    description: |-
                      HopURL is where gateways, this one included, reach this gateway's proxy port: a scheme, a host and
                      perhaps a port. It defaults to the address that is shown to users.
                    maxLength: 1024
                    type: string
                  presets:
                    description: Presets lists the addresses that callers use. Exactly
                      one preset is the default.
                    items:
                      description: GatewayPreset is a named set of gateway addresses.
                      properties:
                        default:
                          description: Default marks the preset that routes listen
                            on.
                          type: boolean
                        features:
                          description: Features may hold ConsumerFailover.
                          items:
                            description: Feature is something that a preset or a zone
                              offers, or does not.
                            properties:
                              enabled:
                                description: Enabled says whether it is offered.
                                type: boolean
                              name:
                                description: Name of the feature.
                                maxLength: 63
                                type: string
                            required:
                            - enabled
                            - name
                            type: object
                          maxItems: 10
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        name:
                          description: Name of the preset.
                          maxLength: 63
                          type: string
                        urls:
                          description: URLs are the addresses. The first that is not
                            hidden is shown to users.
                          items:
                            description: GatewayURL is one address of a gateway.
                            properties:
                              basePath:
                                description: BasePath goes in front of every API's
                                  base path. Use / for none.
                                maxLength: 200
                                type: string
                              hidden:
                                description: Hidden keeps the address working without
                                  showing it to users.
                                type: boolean
                              hostname:
                                description: Hostname that callers use, in lower case.
                                maxLength: 253
                                type: string
                              port:
                                description: Port that callers use, if not the scheme's
                                  own.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              scheme:
                                default: https
                                description: Scheme that callers use.
                                enum:
                                - http
                                - https
                                type: string
                            required:
                            - basePath
                            - hostname
                            type: object
                          maxItems: 5
                          minItems: 1
                          type: array
                      required:
                      - name
                      - urls
                      type: object
                    maxItems: 5
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  propagationDelay:
                    default: 11s
                    description: |-
                      PropagationDelay is the longest that Kong takes to bring a plugin to every worker of every node.
                      The default suits Kong's default settings.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration between 0s and 10m, such as 11s
                      rule: duration(self) >= duration('0s') && duration(self) <=
                        duration('10m')
                  strictHeaders:
                    description: |-
                      StrictHeaders refuses calls that have over 100 headers, or name one in Connection, by which callers
                      could interfere with the headers for the upstream. A dedicated gateway always does.
                    type: boolean
                required:
                - admin
                - presets
                type: object
              identityProvider:
                description: IdentityProvider is the Keycloak that issues this zone's
                  tokens.
                properties:
                  admin:
                    description: Admin is the login that Windlass uses, in the master
                      realm.
                    properties:
                      clientId:
                        description: ClientID is the client to log in through, usually
                          admin-cli.
                        minLength: 1
                        type: string
                      password:
                        description: Password is that user's password, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      url:
                        description: URL is where Windlass reaches Keycloak, if not
                          at the public URL. It may end in /admin/realms.
                        maxLength: 1024
                        type: string
                      userName:
                        description: UserName is a user of the master realm who may
                          create realms.
                        minLength: 1
                        type: string
                    required:
                    - clientId
                    - password
                    - userName
                    type: object
                  secretRotation:
                    description: SecretRotation gives client secrets a grace period
                      and an expiry.
                    properties:
                      autoRotateBefore:
                        description: AutoRotateBefore rotates a generated secret this
                          long before it expires. Without it, teams rotate.
                        type: string
                      enabled:
                        description: Enabled turns grace periods and expiry on.
                        type: boolean
                      expirationPeriod:
                        description: ExpirationPeriod is how long a secret works after
                          it was made.
                        type: string
                      gracePeriod:
                        description: GracePeriod is how long the old secret works
                          after a rotation.
                        type: string
                      notificationThresholds:
                        description: NotificationThresholds say when a team is reminded
                          that its secret expires.
                        items:
                          description: NotificationThreshold is a reminder ahead of
                            an expiry.
                          properties:
                            before:
                              description: Before is how long ahead the reminder is
                                sent.
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  168h
                                rule: duration(self) >= duration('1s')
                            repeat:
                              description: Repeat sends it again at this interval.
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1m, such as
                                  24h
                                rule: duration(self) >= duration('1m')
                          required:
                          - before
                          type: object
                        maxItems: 10
                        type: array
                    required:
                    - enabled
                    - expirationPeriod
                    - gracePeriod
                    type: object
                  takeOver:
                    description: TakeOver lets Windlass use a realm and clients that
                      it did not make.
                    properties:
                      clients:
                        description: Clients are ids of clients in that realm. Each
                          goes to the Rover with that client id, once the Rover has
                          the client's secret.
                        items:
                          maxLength: 127
                          type: string
                        maxItems: 5000
                        type: array
                        x-kubernetes-list-type: atomic
                      realm:
                        description: Realm is the name of the Environment's realm,
                          if somebody else made that. Its keys and settings stay.
                        maxLength: 63
                        type: string
                    type: object
                  url:
                    description: URL is Keycloak's base URL as applications reach
                      it. An /auth prefix is detected.
                    maxLength: 1024
                    type: string
                required:
                - admin
                - url
                type: object
              managedRoutes:
                description: ManagedRoutes are routes of the platform's own.
                properties:
                  routes:
                    description: Routes lists them.
                    items:
                      description: ManagedRoute is a route of the platform's own.
                      properties:
                        name:
                          description: Name of the route.
                          maxLength: 63
                          type: string
                        path:
                          description: Path is where it listens, below each address
                            of the gateway.
                          maxLength: 200
                          type: string
                        type:
                          description: Type is TeamAPI for a service that teams call
                            with their team tokens, or Proxy for one open to all.
                          enum:
                          - TeamAPI
                          - Proxy
                          type: string
                        url:
                          description: URL is where calls are sent.
                          maxLength: 1024
                          type: string
                      required:
                      - name
                      - path
                      - type
                      - url
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              maxOrphanRemovals:
                default: 10
                description: |-
                  MaxOrphanRemovals is how many vanished Rovers one drift sweep may clean up after. With more than
                  that it removes nothing and raises an Event, as the cause may be a half-finished restore.
                format: int32
                minimum: 0
                type: integer
              permissions:
                description: Permissions is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              redis:
                description: Redis holds the rate-limit counters of all Kong nodes.
                  Without it each node counts by itself.
                properties:
                  enableTLS:
                    description: EnableTLS makes Kong connect with TLS.
                    type: boolean
                  host:
                    description: Host is its name or address.
                    maxLength: 253
                    type: string
                  password:
                    description: Password is its password, as secret/<name>/<key>.
                    maxLength: 8192
                    type: string
                  port:
                    default: 6379
                    description: Port is its port.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                required:
                - host
                type: object
              visibility:
                description: Visibility is World for an internet-facing zone, otherwise
                  Enterprise.
                enum:
                - World
                - Enterprise
                type: string
            required:
            - gateway
            - identityProvider
            - visibility
            type: object
          status:
            default:
              observedGeneration: -1
            description: ZoneStatus says whether a zone is usable, and where.
            properties:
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
              links:
                description: Links are the addresses that applications use.
                properties:
                  gatewayIssuer:
                    description: GatewayIssuer issues the tokens that the gateway
                      accepts.
                    type: string
                  gatewayUrl:
                    description: GatewayURL goes in front of an API's base path.
                    type: string
                type: object
              managedRoutes:
                description: ManagedRoutes are the addresses of the managed routes.
                items:
                  type: string
                type: array
              namespace:
                description: Namespace holds the zone's records.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
              realmName:
                description: RealmName is the Keycloak realm of the zone's applications.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
