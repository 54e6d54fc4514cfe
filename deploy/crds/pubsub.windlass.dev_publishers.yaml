---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: publishers.pubsub.windlass.dev
spec:
  group: pubsub.windlass.dev
  names:
    categories:
    - windlass
    kind: Publisher
    listKind: PublisherList
    plural: publishers
    singular: publisher
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.stream.eventType
      name: Type
      type: string
    - jsonPath: .spec.stream.zone
      name: Broker Zone
      type: string
    - jsonPath: .spec.source.zone
      name: Copy Of
      type: string
    - jsonPath: .spec.active
      name: Active
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Publisher is the stream of one type of event in one broker: the original, which takes events, or a copy for
          the subscribers of other zones. Derived from the Rover that exposes the type.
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
            description: PublisherSpec says who may put what into a stream.
            properties:
              active:
                description: Active is true while events are accepted. Without it
                  the stream only keeps what it has.
                type: boolean
              additionalPublisherIds:
                description: AdditionalPublisherIDs are the client ids of the environment's
                  other applications that may publish.
                items:
                  type: string
                type: array
              eventStore:
                description: EventStore is that of the stream's zone.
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
              jsonSchema:
                description: JSONSchema, as JSON, is what the events' data must match.
                type: string
              publisherId:
                description: PublisherID is the client id of the exposing application.
                type: string
              source:
                description: Source is set in a copy, and names the original. Nobody
                  publishes to a copy, and it has none of the fields below.
                properties:
                  environment:
                    description: Environment is the environment.
                    type: string
                  eventType:
                    description: EventType is the type.
                    type: string
                  name:
                    description: Name is its name in the broker.
                    type: string
                  team:
                    description: Team owns the type, as <group>--<team>.
                    type: string
                  zone:
                    description: Zone is the zone whose broker holds it. It is never
                      a proxy zone.
                    type: string
                required:
                - environment
                - eventType
                - name
                - team
                - zone
                type: object
              stream:
                description: Stream is the stream.
                properties:
                  environment:
                    description: Environment is the environment.
                    type: string
                  eventType:
                    description: EventType is the type.
                    type: string
                  name:
                    description: Name is its name in the broker.
                    type: string
                  team:
                    description: Team owns the type, as <group>--<team>.
                    type: string
                  zone:
                    description: Zone is the zone whose broker holds it. It is never
                      a proxy zone.
                    type: string
                required:
                - environment
                - eventType
                - name
                - team
                - zone
                type: object
            required:
            - eventStore
            - stream
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
