---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: eventconfigs.event.windlass.dev
spec:
  group: event.windlass.dev
  names:
    categories:
    - windlass
    kind: EventConfig
    listKind: EventConfigList
    plural: eventconfigs
    singular: eventconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.local.admin.url
      name: Broker
      type: string
    - jsonPath: .spec.proxy.targetZone.name
      name: Proxy For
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
          EventConfig switches events on in one zone. It lives in the zone's namespace and has the environment's name.
          Deleting it deletes the zone's stored events.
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
            description: EventConfigSpec says where a zone's events are stored, and
              where they may go.
            properties:
              local:
                description: Local gives the zone a broker of its own. Set this or
                  Proxy.
                properties:
                  admin:
                    description: Admin says how Windlass reaches NATS.
                    properties:
                      caCertificate:
                        description: CACertificate, in PEM form, replaces the system's
                          authorities.
                        maxLength: 32768
                        type: string
                      client:
                        description: Client is a NATS user and password.
                        properties:
                          clientId:
                            description: ClientID is the user. Without one, ClientSecret
                              is a token.
                            maxLength: 255
                            type: string
                          clientSecret:
                            description: ClientSecret is the password, as secret/<name>/<key>.
                            maxLength: 8192
                            type: string
                          realm:
                            description: Realm is not supported and is refused.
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
                        type: object
                      credentials:
                        description: Credentials is a NATS .creds file, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      domain:
                        description: Domain is the JetStream domain, by which the
                          brokers of other zones find this one over leaf-node connections.
                        pattern: ^[A-Za-z0-9_-]{1,64}$
                        type: string
                      url:
                        description: URL is nats://host:port or tls://host:port, or
                          several with commas between them.
                        maxLength: 1024
                        type: string
                    required:
                    - url
                    type: object
                  maxBytes:
                    description: MaxBytes limits each stream. Without it only the
                      broker's own limits apply.
                    format: int64
                    minimum: 0
                    type: integer
                  publishEventUrl:
                    description: 'PublishEventURL is where the zone''s gateway reaches
                      the event service: a scheme, a host and perhaps a port.'
                    maxLength: 1024
                    type: string
                  replicas:
                    default: 1
                    description: Replicas is how many servers of the cluster hold
                      each stream.
                    format: int32
                    maximum: 5
                    minimum: 1
                    type: integer
                  retention:
                    default: 168h
                    description: Retention is how long events and dead letters are
                      kept.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s, such as 168h
                      rule: duration(self) >= duration('1s')
                  serverSendEventUrl:
                    description: ServerSendEventURL replaces PublishEventURL for streams
                      of server-sent events.
                    maxLength: 1024
                    type: string
                  voyagerApiUrl:
                    description: VoyagerAPIURL replaces PublishEventURL for dead letters,
                      replays and data references.
                    maxLength: 1024
                    type: string
                required:
                - admin
                - publishEventUrl
                type: object
              mesh:
                description: Mesh says in which other zones the events that are exposed
                  here may be subscribed to. Without it, in all.
                properties:
                  client:
                    description: Client is not supported and is refused.
                    properties:
                      clientId:
                        description: ClientID is the user. Without one, ClientSecret
                          is a token.
                        maxLength: 255
                        type: string
                      clientSecret:
                        description: ClientSecret is the password, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      realm:
                        description: Realm is not supported and is refused.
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
                    type: object
                  fullMesh:
                    description: FullMesh admits every zone. It is the default unless
                      ZoneNames are given.
                    type: boolean
                  zoneNames:
                    description: ZoneNames are the zones that are admitted otherwise.
                    items:
                      maxLength: 60
                      type: string
                    maxItems: 100
                    type: array
                type: object
              proxy:
                description: Proxy has the zone use the broker and the event service
                  of another.
                properties:
                  targetZone:
                    description: TargetZone must have an EventConfig with local.
                    properties:
                      name:
                        description: Name of the Zone.
                        maxLength: 60
                        type: string
                      namespace:
                        description: Namespace, if given, must be the environment's.
                        type: string
                    required:
                    - name
                    type: object
                required:
                - targetZone
                type: object
              zone:
                description: Zone is the Zone whose namespace this is.
                properties:
                  name:
                    description: Name of the Zone.
                    maxLength: 60
                    type: string
                  namespace:
                    description: Namespace, if given, must be the environment's.
                    type: string
                required:
                - name
                type: object
            required:
            - zone
            type: object
          status:
            default:
              observedGeneration: -1
            description: EventConfigStatus says whether events work in the zone, and
              where.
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
              eventStore:
                description: EventStore is the record that the event service reads.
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
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
              publishUrl:
                description: PublishURL is where applications publish.
                type: string
              voyagerUrl:
                description: VoyagerURL is where they list and replay dead letters.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
