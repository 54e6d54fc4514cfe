---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: consumeroutes.gateway.windlass.dev
spec:
  group: gateway.windlass.dev
  names:
    categories:
    - windlass
    kind: ConsumeRoute
    listKind: ConsumeRouteList
    plural: consumeroutes
    singular: consumeroute
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.consumerName
      name: Consumer
      type: string
    - jsonPath: .spec.route.name
      name: Route
      type: string
    - jsonPath: .spec.scopes
      name: Scopes
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          ConsumeRoute is a grant that a zone's Kong should hold: one consumer may call one route.
          Derived from a Rover.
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
            description: ConsumeRouteSpec says who may call what, and on whose word.
            properties:
              approval:
                description: Approval is what the grant rests on. It is checked again
                  each time Kong is written.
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
              consumerName:
                description: ConsumerName is the client id of the application that
                  may call it.
                type: string
              route:
                description: Route is the Route that may be called.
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
              scopes:
                description: Scopes are passed to the upstream with each call.
                items:
                  type: string
                type: array
            required:
            - approval
            - consumerName
            - route
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
