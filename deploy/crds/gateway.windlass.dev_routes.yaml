---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: routes.gateway.windlass.dev
spec:
  group: gateway.windlass.dev
  names:
    categories:
    - windlass
    kind: Route
    listKind: RouteList
    plural: routes
    singular: route
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .spec.paths
      name: Paths
      type: string
    - jsonPath: .spec.backend.upstreams[*].url
      name: Upstream
      type: string
    - jsonPath: .spec.hostnames
      name: Hostnames
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Route is what one zone's Kong should hold for one API. Derived
          from the Rover that exposes it.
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
            description: |-
              RouteSpec says which calls go where. Callers enter at Paths. Other gateways enter at the hop, which
              only they can find. Calls leave for Upstreams, or for the hops of the gateways in Via.
            properties:
              backend:
                description: Backend is absent from a proxy route.
                properties:
                  authorization:
                    description: Authorization is the Secret with the Authorization
                      header for the upstreams.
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
                  circuitBreaker:
                    description: CircuitBreaker leaves out those that keep failing.
                    type: boolean
                  headers:
                    description: Headers are the provider's changes.
                    properties:
                      add:
                        description: Add lists headers as name:value. Each replaces
                          what the caller sent under that name.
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
                  limit:
                    description: Limit is the budget of all subscribers together.
                    properties:
                      limits:
                        description: Limits is the budget.
                        properties:
                          hour:
                            description: Hour is the most calls in an hour.
                            format: int32
                            minimum: 0
                            type: integer
                          minute:
                            description: Minute is the most calls in a minute.
                            format: int32
                            minimum: 0
                            type: integer
                          second:
                            description: Second is the most calls in a second.
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      options:
                        description: Options apply to this limit.
                        properties:
                          faultTolerant:
                            description: FaultTolerant lets calls pass while the counters
                              cannot be reached. The default is true.
                            type: boolean
                          hideClientHeaders:
                            description: HideClientHeaders keeps the RateLimit-* and
                              Retry-After headers from callers.
                            type: boolean
                        type: object
                    type: object
                  strategy:
                    description: Strategy picks among them.
                    enum:
                    - RoundRobin
                    - LeastConnections
                    type: string
                  upstreams:
                    description: Upstreams share the calls by weight.
                    items:
                      description: Upstream is a server behind the gateway.
                      properties:
                        url:
                          description: URL is an http or https URL. What follows the
                            base path in a call is appended to it.
                          maxLength: 1024
                          type: string
                        weight:
                          description: Weight is this upstream's share of the calls.
                            Set it on all upstreams or on none.
                          format: int32
                          maximum: 100
                          minimum: 1
                          type: integer
                      required:
                      - url
                      type: object
                    type: array
                required:
                - upstreams
                type: object
              consumerLimits:
                description: ConsumerLimits count the calls that enter at Paths.
                properties:
                  default:
                    description: Default applies to each subscriber without an override.
                    properties:
                      limits:
                        description: Limits is the budget.
                        properties:
                          hour:
                            description: Hour is the most calls in an hour.
                            format: int32
                            minimum: 0
                            type: integer
                          minute:
                            description: Minute is the most calls in a minute.
                            format: int32
                            minimum: 0
                            type: integer
                          second:
                            description: Second is the most calls in a second.
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                    required:
                    - limits
                    type: object
                  overrides:
                    description: Overrides replace the default for single subscribers.
                    items:
                      description: ConsumerOverride is one subscriber's budget.
                      properties:
                        consumer:
                          description: Consumer is the subscriber's client id, <group>--<team>--<application>.
                          maxLength: 200
                          type: string
                        limits:
                          description: Limits is the budget.
                          properties:
                            hour:
                              description: Hour is the most calls in an hour.
                              format: int32
                              minimum: 0
                              type: integer
                            minute:
                              description: Minute is the most calls in a minute.
                              format: int32
                              minimum: 0
                              type: integer
                            second:
                              description: Second is the most calls in a second.
                              format: int32
                              minimum: 0
                              type: integer
                          type: object
                      required:
                      - consumer
                      - limits
                      type: object
                    maxItems: 10
                    type: array
                type: object
              hopHost:
                description: HopHost is the host at which the hop listens, if there
                  is one.
                type: string
              hopKey:
                description: HopKey is the Secret from which the hop's password is
                  derived.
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
              hostnames:
                description: Hostnames are the hosts that callers use.
                items:
                  type: string
                type: array
              paths:
                description: Paths are matched by whole segments, and stripped. There
                  are none where no subscriber calls.
                items:
                  type: string
                type: array
              probed:
                description: Probed is true if other gateways check the hop's health.
                type: boolean
              type:
                description: Type is the zone's part in serving the API.
                type: string
              via:
                description: Via lists the gateways that those calls are passed to,
                  the preferred one first.
                items:
                  type: string
                type: array
            required:
            - type
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
