---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: environments.admin.windlass.dev
spec:
  group: admin.windlass.dev
  names:
    categories:
    - windlass
    kind: Environment
    listKind: EnvironmentList
    plural: environments
    singular: environment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.realmName
      name: Realm
      type: string
    - jsonPath: .spec.approvals.signals
      name: Signals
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
          Environment is a world of its own, such as dev or prod: nothing in it can see another.
          It lives in the namespace of the same name. Deleting it deletes its Zones, Groups and Teams.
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
            default: {}
            description: EnvironmentSpec holds the settings that apply to a whole
              environment.
            properties:
              approvals:
                default: {}
                description: Approvals holds the rules for deciding on Approvals.
                properties:
                  expireAfter:
                    description: ExpireAfter ends a subscription's grant this long
                      after it was last allowed. Without it, grants do not expire.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s, such as 8640h
                      rule: duration(self) >= duration('1s')
                  pendingTimeout:
                    description: PendingTimeout rejects a request for a subscription
                      that has waited this long. Without it, requests wait for ever.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s, such as 336h
                      rule: duration(self) >= duration('1s')
                  reminders:
                    default:
                    - before: 720h
                      repeat: 168h
                    - before: 168h
                      repeat: 24h
                    description: Reminders say when both teams are told of a coming
                      expiry.
                    items:
                      description: NotificationThreshold is a reminder ahead of an
                        expiry.
                      properties:
                        before:
                          description: Before is how long ahead the reminder is sent.
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 168h
                            rule: duration(self) >= duration('1s')
                        repeat:
                          description: Repeat sends it again at this interval.
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1m, such as 24h
                            rule: duration(self) >= duration('1m')
                      required:
                      - before
                      type: object
                    maxItems: 10
                    type: array
                  signals:
                    default: None
                    description: |-
                      Signals says which Approvals take the Temporal signal "decide": None, Simple (all but FourEyes)
                      or All. Anyone who reaches Temporal can send a signal in anyone's name.
                    enum:
                    - None
                    - Simple
                    - All
                    type: string
                type: object
              deletionProtection:
                default: Refuse
                description: |-
                  DeletionProtection says what becomes of a request to delete a Team, a Zone in use or an exposure with
                  subscribers: Refuse until it is confirmed, hold it for an Approval, or None.
                enum:
                - Refuse
                - Approval
                - None
                type: string
              notifications:
                description: Notifications holds what messages to teams need.
                properties:
                  smtp:
                    description: SMTP is the server for all mail. With it, each Team
                      gets a mail channel.
                    properties:
                      ca:
                        description: CA holds, as PEM, the certificates to trust instead
                          of the system's.
                        maxLength: 65536
                        type: string
                      from:
                        description: From is the sender's address.
                        maxLength: 254
                        type: string
                      host:
                        description: Host is the server's name or address.
                        maxLength: 253
                        minLength: 1
                        type: string
                      password:
                        description: Password belongs to Username.
                        maxLength: 8192
                        type: string
                      port:
                        description: Port defaults to 587, or to 465 with security
                          TLS.
                        maximum: 65535
                        minimum: 1
                        type: integer
                      security:
                        default: StartTLS
                        description: Security is StartTLS, TLS or None. StartTLS does
                          not fall back to plain text.
                        enum:
                        - StartTLS
                        - TLS
                        - None
                        type: string
                      username:
                        description: Username logs in to the server.
                        type: string
                    required:
                    - from
                    - host
                    type: object
                    x-kubernetes-validations:
                    - message: give username and password together
                      rule: has(self.username) == has(self.password)
                type: object
              realmName:
                description: |-
                  RealmName is the Keycloak realm of this environment's applications. It defaults to the
                  Environment's name, is unique in the cluster, and cannot change.
                maxLength: 63
                pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                type: string
              teamTokens:
                description: TeamTokens gives every Team a token for the REST server,
                  in the Secret team-token in its namespace.
                properties:
                  serverUrl:
                    description: ServerURL is where pipelines reach the REST server.
                      It defaults to the address of that Zone's gateway.
                    maxLength: 1024
                    pattern: ^https?://[^\s/@?#]+(/[^\s?#]*)?$
                    type: string
                  zone:
                    description: Zone is the Zone whose Keycloak holds the teams'
                      clients.
                    maxLength: 60
                    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                    type: string
                required:
                - zone
                type: object
              temporalUI:
                description: |-
                  TemporalUI is where people's browsers reach Windlass's namespace in Temporal's web UI, such as
                  https://temporal.example.com/namespaces/windlass. "windlass why" and the portal link there.
                maxLength: 512
                pattern: ^https?://[^\s@?#]+$
                type: string
            type: object
            x-kubernetes-validations:
            - message: 'realmName cannot change: every token URL contains it'
              rule: '!has(oldSelf.realmName) || (has(self.realmName) && self.realmName
                == oldSelf.realmName)'
          status:
            default:
              observedGeneration: -1
            description: Status is the part of a status that every reconciled kind
              has.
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
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
