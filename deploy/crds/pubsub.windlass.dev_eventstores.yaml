---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: eventstores.pubsub.windlass.dev
spec:
  group: pubsub.windlass.dev
  names:
    categories:
    - windlass
    kind: EventStore
    listKind: EventStoreList
    plural: eventstores
    singular: eventstore
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.broker.url
      name: Broker
      type: string
    - jsonPath: .spec.broker.zone
      name: Broker Zone
      type: string
    - jsonPath: .spec.routed
      name: Routed
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          EventStore says that a zone has events, where they are stored, and how its applications are recognized.
          It lives in the zone's namespace and has the zone's name. The Secret windlass-event-store beside it
          holds the broker's login. Derived from an EventConfig.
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
            description: EventStoreSpec is what the event service knows of a zone.
            properties:
              allowedCallbacks:
                description: AllowedCallbacks are the Zone's allowedUpstreams.
                items:
                  type: string
                type: array
              broker:
                description: Broker holds the zone's events. A proxy zone has that
                  of its target.
                properties:
                  domain:
                    description: Domain is its JetStream domain.
                    type: string
                  maxBytes:
                    description: MaxBytes limits each stream, unless it is zero.
                    format: int64
                    type: integer
                  replicas:
                    description: Replicas is how many servers hold each stream.
                    format: int32
                    type: integer
                  retention:
                    description: Retention is how long events and dead letters are
                      kept.
                    type: string
                  url:
                    description: URL is one NATS URL, or several with commas between
                      them.
                    type: string
                  zone:
                    description: Zone is the zone whose EventConfig names it.
                    type: string
                required:
                - replicas
                - retention
                - url
                - zone
                type: object
              closing:
                description: Closing is true while events are being switched off,
                  here or in the target of a proxy zone.
                type: boolean
              environment:
                description: Environment is the zone's environment.
                type: string
              fullMesh:
                description: FullMesh is true if the events that are exposed here
                  may be subscribed to in every zone.
                type: boolean
              gatewayUrl:
                description: GatewayURL goes in front of the event service's paths,
                  for the zone's applications.
                type: string
              installation:
                description: Installation marks what is made in the broker.
                type: string
              issuerUrl:
                description: IssuerURL is the address of the realm of the zone's applications.
                type: string
              keys:
                description: |-
                  Keys verify their tokens. A token's claim windlass_consumer is <environment>:<zone>:<client id>
                  and the suffix of the key.
                items:
                  description: SigningKey is one of a realm's keys.
                  properties:
                    algorithm:
                      description: Algorithm of its signatures, such as RS256.
                      type: string
                    publicKey:
                      description: PublicKey is in PEM form.
                      type: string
                    suffix:
                      description: Suffix follows the caller's name in the tokens
                        that it signs, and tells Kong which key to verify with.
                      type: string
                  required:
                  - algorithm
                  - publicKey
                  type: object
                type: array
              meshZones:
                description: MeshZones are the other zones in which they may otherwise.
                items:
                  type: string
                type: array
              reservedUrls:
                description: ReservedURLs lead to the platform's own servers, where
                  no callback may go.
                items:
                  type: string
                type: array
              routed:
                description: Routed is true once the broker has answered and the zone's
                  gateway has the routes. Rovers wait for it.
                type: boolean
              service:
                description: Service is where the zone's gateway reaches the event
                  service.
                properties:
                  publishUrl:
                    description: PublishURL takes events.
                    type: string
                  redeliveryUrl:
                    description: RedeliveryURL serves dead letters, replays and data
                      references.
                    type: string
                  streamUrl:
                    description: StreamURL serves server-sent events.
                    type: string
                required:
                - publishUrl
                - redeliveryUrl
                - streamUrl
                type: object
              zone:
                description: Zone is the zone's name.
                type: string
            required:
            - broker
            - environment
            - gatewayUrl
            - installation
            - issuerUrl
            - keys
            - routed
            - service
            - zone
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
