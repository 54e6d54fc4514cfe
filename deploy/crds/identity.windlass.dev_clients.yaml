---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clients.identity.windlass.dev
spec:
  group: identity.windlass.dev
  names:
    categories:
    - windlass
    kind: Client
    listKind: ClientList
    plural: clients
    singular: client
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clientId
      name: Client ID
      type: string
    - jsonPath: .spec.secretName
      name: Secret
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Client is a confidential client that a zone's Keycloak should
          hold. Derived from a Rover or a Team.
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
            description: ClientSpec describes a Keycloak client.
            properties:
              clientId:
                description: ClientID is <group>--<team>--<application>.
                type: string
              secretName:
                description: |-
                  SecretName is the Secret, in the team's namespace, that holds the client's secrets.
                  Without one, the client is on its way out.
                type: string
            required:
            - clientId
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
