---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: consumers.gateway.windlass.dev
spec:
  group: gateway.windlass.dev
  names:
    categories:
    - windlass
    kind: Consumer
    listKind: ConsumerList
    plural: consumers
    singular: consumer
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.name
      name: Consumer
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Consumer is an application as a zone's Kong should know it. Derived
          from a Rover.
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
            description: ConsumerSpec says how the gateway recognises an application.
            properties:
              homeZone:
                description: HomeZone is where the application runs, which need not
                  be this zone.
                type: string
              ipRestrictions:
                description: IPRestrictions limit where it may call from.
                properties:
                  allow:
                    description: Allow lists addresses and CIDR ranges. If it has
                      any, all others are refused.
                    items:
                      maxLength: 64
                      type: string
                    maxItems: 10
                    type: array
                  deny:
                    description: Deny lists addresses and CIDR ranges that are refused,
                      even if allowed.
                    items:
                      maxLength: 64
                      type: string
                    maxItems: 10
                    type: array
                type: object
              issuers:
                description: Issuers are the zones whose Keycloak gives the application
                  tokens.
                items:
                  description: Issuer is a zone's Keycloak.
                  properties:
                    keys:
                      description: Keys verify them.
                      items:
                        description: SigningKey is one of a realm's keys.
                        properties:
                          algorithm:
                            description: Algorithm of its signatures, such as RS256.
                            type: string
                          publicKey:
                            description: PublicKey is in PEM form.
                            type: string
                          suffix:
                            description: Suffix follows the caller's name in the tokens
                              that it signs, and tells Kong which key to verify with.
                            type: string
                        required:
                        - algorithm
                        - publicKey
                        type: object
                      type: array
                    zone:
                      description: Zone is named in the tokens.
                      type: string
                  required:
                  - keys
                  - zone
                  type: object
                type: array
              name:
                description: Name is the application's client id.
                type: string
            required:
            - homeZone
            - issuers
            - name
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
