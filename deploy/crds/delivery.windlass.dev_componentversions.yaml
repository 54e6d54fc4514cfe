---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: componentversions.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: ComponentVersion
    listKind: ComponentVersionList
    plural: componentversions
    shortNames:
    - cv
    singular: componentversion
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.componentRef.name
      name: Component
      type: string
    - jsonPath: .spec.tag
      name: Tag
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: ComponentVersion is one installable version of a Component. It
          cannot go while a Release uses it.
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
            description: ComponentVersionSpec says what a version consists of.
            properties:
              componentRef:
                description: ComponentRef is the Component, which need not exist.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              entrypoint:
                description: Entrypoint says which resource to install.
                properties:
                  resourceName:
                    description: ResourceName is a key of resources. While it is empty
                      the version cannot be released.
                    type: string
                  type:
                    description: Type is helm.
                    enum:
                    - helm
                    type: string
                type: object
              resources:
                additionalProperties:
                  description: Resource is a chart or an image.
                  properties:
                    archive:
                      description: |-
                        Archive says where a chart is that clusters cannot pull as an OCI artifact.
                        Windlass copies it into each render registry.
                      properties:
                        blobs:
                          description: Blobs are the digests of the pieces, in order.
                          items:
                            maxLength: 135
                            type: string
                          maxItems: 64
                          type: array
                        digest:
                          description: Digest is sha256:<hex> of the chart's .tgz
                            file.
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        packed:
                          description: Packed means that the pieces make an OCM artifact
                            set, which has the chart inside.
                          type: boolean
                        registryRef:
                          description: RegistryRef is the Registry, in the ComponentVersion's
                            namespace, whose credentials fetch it.
                          properties:
                            name:
                              description: Name of the object.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        repository:
                          description: Repository is a path below the Registry's host.
                          maxLength: 512
                          type: string
                        url:
                          description: URL is where to download it. Credentials are
                            sent only to the Registry's own host.
                          maxLength: 2048
                          type: string
                      required:
                      - digest
                      - registryRef
                      type: object
                      x-kubernetes-validations:
                      - message: must have either a url, or a repository and blobs
                        rule: 'has(self.url) ? !has(self.repository) && !has(self.blobs)
                          : has(self.repository) && has(self.blobs)'
                    helm:
                      description: Helm describes a chart.
                      properties:
                        appVersion:
                          description: AppVersion is the version of what the chart
                            installs.
                          type: string
                        description:
                          description: Description of the chart.
                          type: string
                        name:
                          description: Name of the chart.
                          type: string
                        valuesTemplate:
                          description: ValuesTemplate is YAML that lies between the
                            chart's defaults and a Release's values.
                          maxLength: 65536
                          type: string
                        version:
                          description: Version of the chart.
                          type: string
                      required:
                      - name
                      - version
                      type: object
                    insecure:
                      description: Insecure means plain HTTP.
                      type: boolean
                    repository:
                      description: Repository is host[:port]/path in an OCI registry.
                        It is empty for a chart that has an archive.
                      maxLength: 512
                      type: string
                    tag:
                      description: Tag is a tag, or @sha256:<hex>.
                      maxLength: 200
                      type: string
                  type: object
                description: Resources are the version's charts and images, by name.
                maxProperties: 500
                type: object
              tag:
                description: Tag is the version.
                maxLength: 128
                type: string
            required:
            - componentRef
            - tag
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
