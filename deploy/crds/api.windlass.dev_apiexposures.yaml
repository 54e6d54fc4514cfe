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
              externalIDP:
                description: ExternalIDP, without its credentials, issues the tokens
                  that the upstream wants.
                properties:
                  basic:
                    description: Basic is the user of the password grant, for subscribers
                      that bring no credentials of their own.
                    properties:
                      password:
                        description: Password is the user's password, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      username:
                        description: Username is the user's name.
                        maxLength: 256
                        type: string
                    required:
                    - password
                    - username
                    type: object
                  client:
                    description: Client is used for subscribers that bring no credentials
                      of their own.
                    properties:
                      clientId:
                        description: ClientID names the client.
                        maxLength: 256
                        type: string
                      clientKey:
                        description: ClientKey is a PEM private key that signs client
                          assertions, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      clientSecret:
                        description: ClientSecret is its secret, as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                      refreshToken:
                        description: RefreshToken is for the refresh_token grant,
                          as secret/<name>/<key>.
                        maxLength: 8192
                        type: string
                    type: object
                  grantType:
                    description: |-
                      GrantType is how a token is asked for. Without it, that is password if there are basic credentials,
                      refresh_token if the client has one, and otherwise client_credentials.
                    enum:
                    - client_credentials
                    - authorization_code
                    - password
                    - refresh_token
                    type: string
                  tokenEndpoint:
                    description: TokenEndpoint is the URL that issues tokens.
                    maxLength: 1024
                    type: string
                  tokenRequest:
                    default: client_secret_basic
                    description: TokenRequest says whether the client's secret goes
                      in the Authorization header or in the body.
                    enum:
                    - client_secret_basic
                    - client_secret_post
                    type: string
                required:
                - tokenEndpoint
                type: object
              failoverZones:
                description: FailoverZones are the other zones whose gateways are
                  ready to stand in.
                items:
                  type: string
                type: array
              ownCredentials:
                description: OwnCredentials is true if each subscriber must bring
                  its own credentials for that.
                type: boolean
              proxyZones:
                description: ProxyZones are the other zones whose gateways have a
                  route for their own subscribers.
                items:
                  type: string
                type: array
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
