---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: eventexposures.event.windlass.dev
spec:
  group: event.windlass.dev
  names:
    categories:
    - windlass
    kind: EventExposure
    listKind: EventExposureList
    plural: eventexposures
    singular: eventexposure
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.application
      name: Application
      type: string
    - jsonPath: .spec.zone
      name: Zone
      type: string
    - jsonPath: .spec.visibility
      name: Visibility
      type: string
    - jsonPath: .spec.approval.strategy
      name: Approval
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
          EventExposure is what subscribers need to know about an exposed type of event. It is named after the type,
          so only one of a team's Rovers can expose it. Derived from a Rover.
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
            description: EventExposureSpec holds the conditions on which a type of
              event is offered.
            properties:
              active:
                description: Active is true while events can be published. Subscribers
                  wait for it.
                type: boolean
              application:
                description: Application is the name of the exposing Rover.
                type: string
              approval:
                description: Approval says who must agree to a subscription.
                properties:
                  strategy:
                    description: Strategy applies to teams that are not trusted.
                    enum:
                    - Auto
                    - Simple
                    - FourEyes
                    type: string
                  trustedTeams:
                    description: TrustedTeams, as <group>--<team>, need no approval.
                      The exposing team is among them.
                    items:
                      type: string
                    type: array
                required:
                - strategy
                - trustedTeams
                type: object
              brokers:
                description: Brokers are the zones whose brokers have the stream or
                  a copy of it.
                items:
                  type: string
                type: array
              eventType:
                description: EventType is the type.
                type: string
              scopes:
                description: Scopes are the views that may be asked for.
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
              visibility:
                description: Visibility says who may subscribe.
                enum:
                - World
                - Enterprise
                - Zone
                type: string
              zone:
                description: Zone is where the type is exposed.
                type: string
            required:
            - active
            - application
            - approval
            - eventType
            - visibility
            - zone
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
