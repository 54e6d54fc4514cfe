---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: apis.api.windlass.dev
spec:
  group: api.windlass.dev
  names:
    categories:
    - windlass
    kind: Api
    listKind: ApiList
    plural: apis
    singular: api
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.basePath
      name: Base Path
      type: string
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .spec.team
      name: Team
      type: string
    - jsonPath: .spec.active
      name: Active
      type: boolean
    - jsonPath: .spec.category
      name: Category
      priority: 1
      type: string
    - jsonPath: .spec.oauth2Scopes
      name: Scopes
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Api is a catalog entry, and a team's claim on a base path. It lives in the environment's namespace
          and is named after the path, so only one team can hold it. Derived from an ApiSpecification.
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
            description: ApiSpec describes an API and says whose it is.
            properties:
              active:
                description: Active is true once no other team's path was found above
                  or below this one.
                type: boolean
              basePath:
                description: BasePath is where the API is served.
                type: string
              category:
                description: Category groups APIs in the catalog.
                type: string
              oauth2Scopes:
                description: OAuth2Scopes are the scopes that may be asked for.
                items:
                  type: string
                type: array
              specification:
                description: Specification is the ApiSpecification that holds the
                  document.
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
              team:
                description: Team is the owner, as <group>--<team>.
                type: string
              version:
                description: Version is the document's info.version.
                type: string
              xVendor:
                description: XVendor marks a third party's API.
                type: boolean
            required:
            - active
            - basePath
            - category
            - specification
            - team
            - version
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
