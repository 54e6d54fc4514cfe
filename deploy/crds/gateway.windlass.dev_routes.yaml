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
    - jsonPath: .spec.paths
      name: Paths
      type: string
    - jsonPath: .spec.upstream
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
        description: Route is a guarded service and route that a zone's Kong should
          hold. Derived from a Rover.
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
            description: RouteSpec says which calls go where.
            properties:
              hostnames:
                description: Hostnames are the hosts that the route answers for.
                items:
                  type: string
                type: array
              paths:
                description: Paths are matched by whole segments, and stripped.
                items:
                  type: string
                type: array
              upstream:
                description: Upstream is the URL that calls are sent to.
                type: string
            required:
            - hostnames
            - paths
            - upstream
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
