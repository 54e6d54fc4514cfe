---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: registrybindings.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: RegistryBinding
    listKind: RegistryBindingList
    plural: registrybindings
    shortNames:
    - rb
    singular: registrybinding
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.targetRef.name
      name: Target
      type: string
    - jsonPath: .spec.registryRef.name
      name: Registry
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: RegistryBinding makes a Target pull from a Registry's host with
          that Registry's pull Secret.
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
            description: RegistryBindingSpec says who uses which Registry.
            properties:
              registryRef:
                description: RegistryRef is the Registry.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              targetRef:
                description: TargetRef is the Target.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Namespace of the object. It defaults to the referrer's
                      own.
                    maxLength: 63
                    type: string
                required:
                - name
                type: object
            required:
            - registryRef
            - targetRef
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
