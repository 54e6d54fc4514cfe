---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: subscribers.pubsub.windlass.dev
spec:
  group: pubsub.windlass.dev
  names:
    categories:
    - windlass
    kind: Subscriber
    listKind: SubscriberList
    plural: subscribers
    singular: subscriber
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.stream.eventType
      name: Type
      type: string
    - jsonPath: .spec.subscriberId
      name: Subscriber
      type: string
    - jsonPath: .spec.delivery.type
      name: Delivery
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
          Subscriber is one application's place in a stream, and what it is sent. Derived from a Rover.
          It is written before the broker's consumer is made, and deleted before that is removed.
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
            description: SubscriberSpec says who gets which events, and on whose word.
            properties:
              active:
                description: Active is true while the grant is in force. Without it
                  nothing is delivered or shown, and the place in the stream is kept.
                type: boolean
              appliedScopes:
                description: AppliedScopes are the provider's filters, in the exposure's
                  order. Without any, the subscriber may see everything.
                items:
                  description: EventScope is a provider's view of its events.
                  properties:
                    name:
                      description: Name is what subscribers ask for.
                      maxLength: 128
                      type: string
                    trigger:
                      description: Trigger says which events the view has, and which
                        of their fields. An empty one has all.
                      properties:
                        responseFilter:
                          description: ResponseFilter picks fields.
                          properties:
                            mode:
                              default: Include
                              description: Mode says whether those fields are the
                                ones to keep, or to remove.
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
                                over comparisons such as {gt: {field: $.total, value:
                                100}}.'
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                  required:
                  - name
                  type: object
                type: array
              approval:
                description: Approval is what the grant rests on.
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
              delivery:
                description: Delivery says how the events arrive.
                properties:
                  callback:
                    description: Callback is the URL to post to. Only the type Callback
                      has one.
                    maxLength: 1024
                    type: string
                  circuitBreakerOptOut:
                    description: CircuitBreakerOptOut keeps calling a callback that
                      keeps failing.
                    type: boolean
                  enforceGetHttpRequestMethodForHealthCheck:
                    description: EnforceGetHTTPRequestMethodForHealthCheck probes
                      a failing callback with GET instead of HEAD.
                    type: boolean
                  eventRetentionTime:
                    description: EventRetentionTime, such as 12h or 3d, is the age
                      past which an event is no longer delivered.
                    maxLength: 20
                    type: string
                  payload:
                    default: Data
                    description: Payload is Data for whole events, or DataRef for
                      events with a link to their data.
                    enum:
                    - Data
                    - DataRef
                    type: string
                  redeliveriesPerSecond:
                    description: RedeliveriesPerSecond limits how fast events are
                      sent again.
                    format: int32
                    minimum: 0
                    type: integer
                  retryableStatusCodes:
                    description: RetryableStatusCodes replace the default list of
                      the callback's answers after which to try again.
                    items:
                      format: int32
                      maximum: 599
                      minimum: 300
                      type: integer
                    maxItems: 30
                    type: array
                  type:
                    default: Callback
                    description: Type is Callback, for a POST of each event, or ServerSentEvent,
                      for a stream that the subscriber opens.
                    enum:
                    - Callback
                    - ServerSentEvent
                    type: string
                type: object
              eventStore:
                description: EventStore is that of the application's zone. Its broker
                  holds Stream.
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
              expiresAt:
                description: ExpiresAt is when the grant ends, even if nobody changes
                  this record.
                format: date-time
                type: string
              publisher:
                description: Publisher is that stream's record.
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
              retention:
                description: 'Retention is the age past which an event is no longer
                  delivered: the broker''s, or the subscriber''s shorter one.'
                type: string
              stream:
                description: 'Stream is what is read: the original or a copy.'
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
              subscriberId:
                description: SubscriberID is the client id of the application.
                type: string
              subscriptionId:
                description: SubscriptionID is the hexadecimal SHA-1 of <environment>--<event
                  type>--<subscriber id>.
                type: string
              trigger:
                description: Trigger is the subscriber's own filter, which sees only
                  what the scopes let through.
                properties:
                  responseFilter:
                    description: ResponseFilter picks fields.
                    properties:
                      mode:
                        default: Include
                        description: Mode says whether those fields are the ones to
                          keep, or to remove.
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
                        description: 'Expression nests "and" and "or" lists over comparisons
                          such as {gt: {field: $.total, value: 100}}.'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
            required:
            - active
            - approval
            - delivery
            - eventStore
            - publisher
            - retention
            - stream
            - subscriberId
            - subscriptionId
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
