---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: gateways.gateway.windlass.dev
spec:
  group: gateway.windlass.dev
  names:
    categories:
    - windlass
    kind: Gateway
    listKind: GatewayList
    plural: gateways
    singular: gateway
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.url
      name: URL
      type: string
    - jsonPath: .spec.guarded
      name: Guarded
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Gateway says that a zone's Kong is ready for routes. Derived
          from a Zone.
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
            description: GatewaySpec says where a gateway's routes listen.
            properties:
              adminUrl:
                description: AdminURL is where the Admin API was found.
                type: string
              guarded:
                description: Guarded is true once a global guard closes the whole
                  gateway on every Kong worker.
                type: boolean
              hostnames:
                description: Hostnames are the hosts that routes answer for.
                items:
                  type: string
                type: array
              prefixes:
                description: Prefixes go in front of each base path. An empty one
                  stands for none.
                items:
                  type: string
                type: array
              redisVersion:
                description: RedisVersion changes with the Secret that holds Redis's
                  password, so that Rovers hear of it.
                type: string
              url:
                description: URL is the address shown to users.
                type: string
            required:
            - adminUrl
            - guarded
            - hostnames
            - prefixes
            - url
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
