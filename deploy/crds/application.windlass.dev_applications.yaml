---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: applications.application.windlass.dev
spec:
  group: application.windlass.dev
  names:
    categories:
    - windlass
    kind: Application
    listKind: ApplicationList
    plural: applications
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.team
      name: Team
      type: string
    - jsonPath: .spec.clientId
      name: Client ID
      type: string
    - jsonPath: .spec.zones[*].name
      name: Zones
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Application says who a Rover is, and where it may have left something. It is written before any
          outside system is, and shrinks only after the clean-up. Derived from a Rover.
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
            description: ApplicationSpec says who an application is, and where it
              has been.
            properties:
              clientId:
                description: ClientID is <group>--<team>--<application>.
                type: string
              externalIds:
                description: ExternalIDs identify the application in other systems.
                items:
                  description: ExternalID identifies an application in another system.
                  properties:
                    id:
                      description: ID is the application's id there.
                      maxLength: 128
                      minLength: 1
                      type: string
                    scheme:
                      description: Scheme names the system.
                      maxLength: 32
                      pattern: ^[a-z][a-z0-9]*$
                      type: string
                  required:
                  - id
                  - scheme
                  type: object
                type: array
              partners:
                description: Partners are the ids of the RemoteOrganizations that
                  may hold a Rover for it.
                items:
                  type: string
                type: array
              signsIn:
                description: SignsIn is true if there may be Secrets with its Authorization
                  headers for upstreams.
                type: boolean
              team:
                description: Team is the owner, as <group>--<team>.
                type: string
              zones:
                description: Zones lists every zone that may hold objects of the application.
                items:
                  description: Presence says that a zone may hold objects of an application.
                  properties:
                    broker:
                      description: Broker is true if the zone's event broker may hold
                        streams or consumers too.
                      type: boolean
                    client:
                      description: Client is true if the zone's Keycloak may hold
                        a client too.
                      type: boolean
                    name:
                      description: Name of the Zone.
                      type: string
                  required:
                  - name
                  type: object
                type: array
            required:
            - clientId
            - team
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
