---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: realms.identity.windlass.dev
spec:
  group: identity.windlass.dev
  names:
    categories:
    - windlass
    kind: Realm
    listKind: RealmList
    plural: realms
    singular: realm
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.issuerUrl
      name: Issuer
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Realm says that a zone's Keycloak realm is ready for clients.
          Derived from a Zone.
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
            description: RealmSpec says how a realm's tokens are obtained and verified.
            properties:
              issuerUrl:
                description: IssuerURL is the realm's address as applications reach
                  it.
                type: string
              keys:
                description: Keys verify the realm's tokens. New ones are signed with
                  the first.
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
                minItems: 1
                type: array
              name:
                description: Name of the realm in Keycloak.
                type: string
              secretRotation:
                description: SecretRotation is true if the realm lets a client have
                  two secrets.
                type: boolean
              takenOver:
                description: TakenOver is true if somebody else made the realm.
                type: boolean
            required:
            - issuerUrl
            - keys
            - name
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
