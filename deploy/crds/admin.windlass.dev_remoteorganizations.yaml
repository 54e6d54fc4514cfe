---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: remoteorganizations.admin.windlass.dev
spec:
  group: admin.windlass.dev
  names:
    categories:
    - windlass
    kind: RemoteOrganization
    listKind: RemoteOrganizationList
    plural: remoteorganizations
    singular: remoteorganization
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.id
      name: ID
      type: string
    - jsonPath: .spec.url
      name: URL
      type: string
    - jsonPath: .spec.zone.name
      name: Zone
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          RemoteOrganization is another installation whose APIs this environment's Rovers may subscribe to. That
          installation has given this one a Team, and the fields here are the parts of its team token.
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
            description: RemoteOrganizationSpec says how to reach another installation.
            properties:
              clientId:
                description: ClientID is the team token's client_id.
                maxLength: 255
                type: string
              clientSecret:
                description: ClientSecret is the team token's client_secret, as secret/<name>/<key>.
                maxLength: 8192
                type: string
              id:
                description: ID is what subscriptions give as their organization.
                maxLength: 63
                type: string
              issuerUrl:
                description: 'IssuerURL is its realm: the team token''s token_url,
                  without /protocol/openid-connect/token.'
                maxLength: 1024
                type: string
              remoteZone:
                description: RemoteZone is the other installation's Zone in which
                  the applications are placed. It defaults to the name of Zone.
                maxLength: 60
                type: string
              url:
                description: 'URL is the other installation''s REST server: the team
                  token''s server_url.'
                maxLength: 1024
                type: string
              zone:
                description: Zone is the Zone of this environment whose gateway calls
                  the other installation's.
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
            required:
            - clientId
            - clientSecret
            - id
            - issuerUrl
            - url
            - zone
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
