---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: apiexposures.api.windlass.dev
spec:
  group: api.windlass.dev
  names:
    categories:
    - windlass
    kind: ApiExposure
    listKind: ApiExposureList
    plural: apiexposures
    singular: apiexposure
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.apiBasePath
      name: Base Path
      type: string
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
          ApiExposure is what subscribers need to know about an exposed API. It is named after the base path,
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
            description: ApiExposureSpec holds the conditions on which an API is offered.
            properties:
              apiBasePath:
                description: APIBasePath is the API's base path.
                type: string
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
              routed:
                description: Routed is true while the zone's gateway has the route.
                  Subscribers wait for it.
                type: boolean
              scopes:
                description: Scopes are given to subscribers that ask for none.
                items:
                  type: string
                type: array
              visibility:
                description: Visibility says who may subscribe.
                enum:
                - World
                - Enterprise
                - Zone
                type: string
              zone:
                description: Zone is where the API is exposed.
                type: string
            required:
            - apiBasePath
            - application
            - approval
            - routed
            - visibility
            - zone
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
