---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: eventtypes.event.windlass.dev
spec:
  group: event.windlass.dev
  names:
    categories:
    - windlass
    kind: EventType
    listKind: EventTypeList
    plural: eventtypes
    singular: eventtype
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .spec.team
      name: Team
      type: string
    - jsonPath: .spec.category
      name: Category
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          EventType is a catalog entry, and a team's claim on a type of event. It lives in the environment's namespace
          and is named after the type, so only one team can hold it. Derived from an EventSpecification.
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
            description: EventTypeSpec describes a type of event and says whose it
              is.
            properties:
              category:
                description: Category groups event types in the catalog.
                type: string
              description:
                description: Description is the owner's.
                type: string
              jsonSchema:
                description: JSONSchema, as JSON, is what the events' data must match.
                type: string
              specification:
                description: Specification is the EventSpecification.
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
              team:
                description: Team is the owner, as <group>--<team>.
                type: string
              type:
                description: Type is the CloudEvents type.
                type: string
              version:
                description: Version of the specification.
                type: string
            required:
            - category
            - specification
            - team
            - type
            - version
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
