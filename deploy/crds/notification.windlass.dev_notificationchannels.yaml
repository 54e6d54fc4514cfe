---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: notificationchannels.notification.windlass.dev
spec:
  group: notification.windlass.dev
  names:
    categories:
    - windlass
    kind: NotificationChannel
    listKind: NotificationChannelList
    plural: notificationchannels
    singular: notificationchannel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.email.recipients
      name: Recipients
      type: string
    - jsonPath: .spec.ignore
      name: Ignores
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: NotificationChannel is a way to reach the people behind a namespace.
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
            description: NotificationChannelSpec says where messages go.
            properties:
              email:
                description: Email sends through the Environment's mail server.
                properties:
                  authentication:
                    description: 'Authentication may only be none: the Environment
                      holds the mail server''s login.'
                    properties:
                      none:
                        description: None sends no token, as leaving the field out
                          does.
                        type: object
                      oauth2:
                        description: OAuth2 sends a token from the client credentials
                          grant.
                        properties:
                          clientId:
                            description: ClientID names the client.
                            maxLength: 256
                            minLength: 1
                            type: string
                          clientSecret:
                            description: ClientSecret is the client's secret.
                            maxLength: 8192
                            type: string
                          scopes:
                            description: Scopes to ask for.
                            items:
                              type: string
                            maxItems: 20
                            type: array
                          tokenUrl:
                            description: TokenURL is the server's token endpoint.
                            maxLength: 2048
                            type: string
                        required:
                        - clientId
                        - clientSecret
                        - tokenUrl
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: at most one of the fields in [none oauth2] may be set
                      rule: (has(self.none)?1:0)+(has(self.oauth2)?1:0) <= 1
                  from:
                    description: From replaces the Environment's sender address. A
                      team's channel may not set it.
                    maxLength: 254
                    type: string
                  recipients:
                    description: Recipients are addresses such as ann@example.com.
                    items:
                      maxLength: 254
                      type: string
                    maxItems: 101
                    minItems: 1
                    type: array
                required:
                - recipients
                type: object
              ignore:
                description: Ignore lists the purposes that this channel does not
                  carry.
                items:
                  description: Purpose names a kind of message.
                  maxLength: 63
                  minLength: 1
                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?$
                  type: string
                maxItems: 100
                type: array
              msTeams:
                description: MSTeams posts a card to Microsoft Teams.
                properties:
                  authentication:
                    description: Authentication is for a workflow that asks for a
                      token.
                    properties:
                      none:
                        description: None sends no token, as leaving the field out
                          does.
                        type: object
                      oauth2:
                        description: OAuth2 sends a token from the client credentials
                          grant.
                        properties:
                          clientId:
                            description: ClientID names the client.
                            maxLength: 256
                            minLength: 1
                            type: string
                          clientSecret:
                            description: ClientSecret is the client's secret.
                            maxLength: 8192
                            type: string
                          scopes:
                            description: Scopes to ask for.
                            items:
                              type: string
                            maxItems: 20
                            type: array
                          tokenUrl:
                            description: TokenURL is the server's token endpoint.
                            maxLength: 2048
                            type: string
                        required:
                        - clientId
                        - clientSecret
                        - tokenUrl
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: at most one of the fields in [none oauth2] may be set
                      rule: (has(self.none)?1:0)+(has(self.oauth2)?1:0) <= 1
                  webhookUrl:
                    description: WebhookURL lets anyone post, so give it as secret/<name>/<key>.
                    maxLength: 8192
                    type: string
                required:
                - webhookUrl
                type: object
              webhook:
                description: Webhook sends JSON to a URL.
                properties:
                  authentication:
                    description: Authentication is for an endpoint that asks for a
                      token.
                    properties:
                      none:
                        description: None sends no token, as leaving the field out
                          does.
                        type: object
                      oauth2:
                        description: OAuth2 sends a token from the client credentials
                          grant.
                        properties:
                          clientId:
                            description: ClientID names the client.
                            maxLength: 256
                            minLength: 1
                            type: string
                          clientSecret:
                            description: ClientSecret is the client's secret.
                            maxLength: 8192
                            type: string
                          scopes:
                            description: Scopes to ask for.
                            items:
                              type: string
                            maxItems: 20
                            type: array
                          tokenUrl:
                            description: TokenURL is the server's token endpoint.
                            maxLength: 2048
                            type: string
                        required:
                        - clientId
                        - clientSecret
                        - tokenUrl
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: at most one of the fields in [none oauth2] may be set
                      rule: (has(self.none)?1:0)+(has(self.oauth2)?1:0) <= 1
                  headers:
                    additionalProperties:
                      type: string
                    description: Headers are added to each request. A value may be
                      secret/<name>/<key>.
                    maxProperties: 20
                    type: object
                  method:
                    default: POST
                    description: Method is POST, PUT or PATCH.
                    enum:
                    - POST
                    - PUT
                    - PATCH
                    type: string
                  signingSecret:
                    description: SigningSecret signs each request as Standard Webhooks
                      describes.
                    maxLength: 8192
                    type: string
                  url:
                    description: URL is an http or https URL, or secret/<name>/<key>.
                    maxLength: 2048
                    minLength: 1
                    type: string
                required:
                - url
                type: object
            type: object
            x-kubernetes-validations:
            - message: exactly one of the fields in [email msTeams webhook] must be
                set
              rule: (has(self.email)?1:0)+(has(self.msTeams)?1:0)+(has(self.webhook)?1:0)
                == 1
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
