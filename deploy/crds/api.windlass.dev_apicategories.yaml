---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: apicategories.api.windlass.dev
spec:
  group: api.windlass.dev
  names:
    categories:
    - windlass
    kind: ApiCategory
    listKind: ApiCategoryList
    plural: apicategories
    singular: apicategory
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.labelValue
      name: Category
      type: string
    - jsonPath: .spec.active
      name: Active
      type: boolean
    - jsonPath: .spec.description
      name: Description
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          ApiCategory says which teams may offer and use the APIs of one category. It lives in the environment's
          namespace. Once an environment has one, every API there needs an active one.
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
            description: ApiCategorySpec holds the rules of a category.
            properties:
              active:
                description: Active lets the category be used. Turning it off closes
                  the routes of its APIs.
                type: boolean
              allowTeams:
                description: AllowTeams narrows down who may use the category.
                properties:
                  categories:
                    description: Categories are those of the teams that may offer
                      and subscribe to the APIs.
                    items:
                      enum:
                      - Customer
                      - Infrastructure
                      - '*'
                      type: string
                    maxItems: 3
                    type: array
                  names:
                    description: Names are the teams that may offer the APIs, as <group>--<team>.
                    items:
                      maxLength: 63
                      type: string
                    maxItems: 500
                    type: array
                type: object
              description:
                description: Description says what belongs in the category.
                maxLength: 256
                type: string
              labelValue:
                description: LabelValue is what a document gives as info.x-api-category,
                  in any case. One that gives none is "other".
                maxLength: 20
                minLength: 1
                type: string
              linting:
                description: 'Linting is taken only with the mode None: Windlass runs
                  no linter.'
                properties:
                  mode:
                    default: Block
                    description: Mode says what a finding does.
                    enum:
                    - Block
                    - Warn
                    - None
                    type: string
                  ruleset:
                    description: Ruleset of the linter.
                    maxLength: 253
                    type: string
                  whitelistedBasepaths:
                    description: WhitelistedBasepaths are not linted.
                    items:
                      type: string
                    maxItems: 500
                    type: array
                required:
                - ruleset
                type: object
              mustHaveGroupPrefix:
                default: true
                description: MustHaveGroupPrefix asks that a base path start with
                  the group of the team that offers it.
                type: boolean
            required:
            - labelValue
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
