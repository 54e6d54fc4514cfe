---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: referencegrants.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: ReferenceGrant
    listKind: ReferenceGrantList
    plural: referencegrants
    shortNames:
    - rg
    singular: referencegrant
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.from[*].namespace
      name: From
      type: string
    - jsonPath: .spec.to[*].kind
      name: To
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: ReferenceGrant lets objects of other namespaces refer to objects
          in its own. Deleting it ends that.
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
            description: ReferenceGrantSpec says who may refer to what.
            properties:
              from:
                description: From lists who may refer.
                items:
                  description: GrantFrom is one kind in one namespace.
                  properties:
                    group:
                      description: Group is this API group.
                      enum:
                      - delivery.windlass.dev
                      type: string
                    kind:
                      description: Kind of the referrers.
                      enum:
                      - Release
                      - Profile
                      - ReleaseBinding
                      - RegistryBinding
                      - Target
                      type: string
                    namespace:
                      description: Namespace of the referrers.
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                  required:
                  - group
                  - kind
                  - namespace
                  type: object
                maxItems: 100
                minItems: 1
                type: array
              to:
                description: To lists the kinds that they may refer to.
                items:
                  description: GrantTo is one kind in the grant's namespace.
                  properties:
                    group:
                      description: Group is this API group.
                      enum:
                      - delivery.windlass.dev
                      type: string
                    kind:
                      description: Kind that may be referred to.
                      enum:
                      - ComponentVersion
                      - Target
                      - Registry
                      type: string
                  required:
                  - group
                  - kind
                  type: object
                maxItems: 10
                minItems: 1
                type: array
            required:
            - from
            - to
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
