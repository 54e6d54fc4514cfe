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
              authorization:
                description: Authorization is the Secret with the subscriber's own
                  Authorization header for the upstreams.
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
              entry:
                description: Entry is true if it may call this zone's gateway itself.
                type: boolean
              externalIDP:
                description: ExternalIDP, which holds no credentials, is where the
                  token in that header comes from.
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
              headers:
                description: Headers are the subscriber's changes.
                properties:
                  add:
                    description: Add lists headers as name:value. Each replaces what
                      the caller sent under that name.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 5
                    type: array
                  remove:
                    description: Remove lists header names.
                    items:
                      maxLength: 128
                      type: string
                    maxItems: 5
                    type: array
                type: object
              homeZone:
                description: HomeZone is where that application runs.
                type: string
              hop:
                description: Hop is true if other zones' gateways may bring its calls
                  here.
                type: boolean
              organization:
                description: Organization is set instead if the route leads to another
                  installation, whose gateway has the last word.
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
            - consumerName
            - homeZone
            - route
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
