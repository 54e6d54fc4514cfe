---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: codeinstances.code.windlass.dev
spec:
  group: code.windlass.dev
  names:
    categories:
    - windlass
    kind: CodeInstance
    listKind: CodeInstanceList
    plural: codeinstances
    shortNames:
    - code
    singular: codeinstance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.url
      name: URL
      type: string
    - jsonPath: .spec.scaling.targetUserCount
      name: Users
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: CodeInstance is a GitLab, installed in the instance's namespace
          from GitLab's Helm chart.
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
            description: CodeInstanceSpec describes a GitLab.
            properties:
              appConfig:
                description: AppConfig holds settings of the application.
                properties:
                  defaultColorMode:
                    description: DefaultColorMode is 1 for light, 2 for dark and 3
                      for the system's.
                    enum:
                    - 1
                    - 2
                    - 3
                    format: int32
                    type: integer
                  omniauth:
                    description: OmniAuth signs people in through other services.
                      The fields are GitLab's own.
                    properties:
                      allowBypassTwoFactor:
                        x-kubernetes-preserve-unknown-fields: true
                      allowSingleSignOn:
                        x-kubernetes-preserve-unknown-fields: true
                      autoLinkLdapUser:
                        type: boolean
                      autoLinkSamlUser:
                        type: boolean
                      autoLinkUser:
                        x-kubernetes-preserve-unknown-fields: true
                      autoSignInWithProvider:
                        description: Word names a database, user, region, key or the
                          like.
                        maxLength: 253
                        pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                        type: string
                      blockAutoCreatedUsers:
                        type: boolean
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      externalProviders:
                        items:
                          description: Word names a database, user, region, key or
                            the like.
                          maxLength: 253
                          pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                          type: string
                        maxItems: 16
                        type: array
                      providers:
                        description: Providers each stand for one provider's YAML,
                          which holds a secret.
                        items:
                          description: |-
                            SecretValue is a reference, secret/<name>/<key>, to a Secret in the object's own namespace.
                            Any other text is taken as the secret itself, with a warning.
                          maxLength: 8192
                          type: string
                        maxItems: 16
                        type: array
                      syncProfileAttributes:
                        x-kubernetes-preserve-unknown-fields: true
                      syncProfileFromProvider:
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  rackAttack:
                    description: RackAttack bans addresses.
                    properties:
                      gitlabBasicAuth:
                        description: GitLabBasicAuth, once set, bans those that fail
                          to sign in to Git too often.
                        properties:
                          bantime:
                            format: int32
                            maximum: 999999
                            minimum: 1
                            type: integer
                          findtime:
                            format: int32
                            maximum: 999999
                            minimum: 1
                            type: integer
                          ipWhitelist:
                            description: IPWhitelist holds addresses and CIDR ranges
                              that are never banned.
                            items:
                              type: string
                            maxItems: 256
                            type: array
                          maxretry:
                            format: int32
                            maximum: 999999
                            minimum: 1
                            type: integer
                        type: object
                    type: object
                  signinEnabled:
                    description: 'SigninEnabled false is refused: GitLab takes that
                      setting only in its Admin area.'
                    type: boolean
                  signupEnabled:
                    description: SignupEnabled counts at the first start. After that,
                      GitLab's Admin area holds the setting.
                    type: boolean
                  usernameChangeEnabled:
                    type: boolean
                type: object
              backup:
                description: Backup schedules backups, and restores one.
                properties:
                  backupStorageGb:
                    description: BackupStorageGb is the expected size of an archive,
                      in GiB. A backup needs twice that as scratch space.
                    format: int32
                    maximum: 1000000
                    minimum: 1
                    type: integer
                  cronSchedule:
                    description: CronSchedule has five fields, as a CronJob's.
                    maxLength: 100
                    pattern: ^[A-Za-z0-9*?/, @-]*$
                    type: string
                  enabled:
                    description: Enabled makes a backup at each CronSchedule.
                    type: boolean
                  persistentVolumeClaim:
                    description: PersistentVolumeClaim is the scratch space. Without
                      it, that is the node's disk.
                    properties:
                      enabled:
                        description: Enabled makes the claim.
                        type: boolean
                      size:
                        anyOf:
                        - type: integer
                        - type: string
                        description: Size defaults to twice BackupStorageGb, or else
                          to 10Gi.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      storageClass:
                        description: StorageClass defaults to the cluster's.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    type: object
                  restoreFromBackupMode:
                    description: RestoreFromBackupMode removes the components that
                      use the data, so that a backup can be restored.
                    type: boolean
                  s3:
                    description: S3 is where archives go.
                    properties:
                      bucketName:
                        description: BucketName defaults to d8-code-backups.
                        pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                        type: string
                      external:
                        description: External defaults to spec.storages.s3.external.
                        properties:
                          accessKey:
                            description: AccessKey is the key's id.
                            maxLength: 8192
                            type: string
                          azureAccessKey:
                            description: AzureAccessKey is refused, as AzureRM is.
                            maxLength: 8192
                            type: string
                          azureAccountName:
                            description: AzureAccountName is refused, as AzureRM is.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          endpoint:
                            description: Endpoint is [http[s]://]host[:port].
                            maxLength: 270
                            pattern: ^(https?://)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?/?$
                            type: string
                          provider:
                            description: Provider Generic needs an endpoint, and AWS
                              a region. AzureRM is refused.
                            enum:
                            - Generic
                            - AWS
                            - YCloud
                            - AzureRM
                            type: string
                          region:
                            description: Region defaults to ru-central1 for YCloud,
                              and to us-east-1 for Generic.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          secretKey:
                            description: SecretKey is the key.
                            maxLength: 8192
                            type: string
                          storageOptions:
                            description: StorageOptions turn server-side encryption
                              on.
                            properties:
                              serverSideEncryption:
                                description: ServerSideEncryption is the method.
                                enum:
                                - AES256
                                - aws:kms
                                type: string
                              serverSideEncryptionKmsKeyId:
                                description: ServerSideEncryptionKmsKeyID is for aws:kms
                                  only.
                                maxLength: 253
                                pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                type: string
                            type: object
                        required:
                        - provider
                        type: object
                      internal:
                        description: 'Internal is refused: Windlass runs no store.'
                        type: object
                      mode:
                        description: Mode can only be External.
                        enum:
                        - External
                        type: string
                      tmpBucketName:
                        description: TmpBucketName takes what a restore replaces,
                          and defaults to d8-code-tmp.
                        pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                        type: string
                    type: object
                type: object
              deletionPolicy:
                default: Retain
                description: DeletionPolicy says whether volumes and generated Secrets
                  outlive the instance. Databases and buckets always do.
                enum:
                - Retain
                - Delete
                type: string
              edition:
                description: Edition is ce unless set. Admission sets it to ee when
                  search is on, and keeps that.
                enum:
                - ce
                - ee
                type: string
              features:
                description: Features are the optional components.
                properties:
                  globalSearch:
                    description: GlobalSearch installs OpenSearch. GitLab uses it
                      only under a licence that has advanced search.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  mail:
                    description: Mail sends and receives e-mail.
                    properties:
                      incomingEmail:
                        description: IncomingEmail takes replies.
                        properties:
                          address:
                            description: Address is the account's, with %{key} where
                              GitLab puts its own part.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_][A-Za-z0-9_.+-]*(%\{key\})?@[A-Za-z0-9.-]+$
                            type: string
                          enabled:
                            description: Enabled turns it on.
                            type: boolean
                          host:
                            description: DNSName is a host name, an IPv4 address or
                              the name of an object.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          password:
                            description: |-
                              SecretValue is a reference, secret/<name>/<key>, to a Secret in the object's own namespace.
                              Any other text is taken as the secret itself, with a warning.
                            maxLength: 8192
                            type: string
                          port:
                            description: Port defaults to 993 with SSL, and else to
                              143.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          ssl:
                            description: SSL encrypts from the start. It is the default
                              without StartTLS.
                            type: boolean
                          startTls:
                            type: boolean
                          user:
                            description: Word names a database, user, region, key
                              or the like.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                        type: object
                      outgoingEmail:
                        description: OutgoingEmail sends notifications.
                        properties:
                          displayName:
                            description: 'Text is one line without the characters
                              <, >, # and \.'
                            maxLength: 253
                            pattern: ^[^\x00-\x1f<>#\\]*$
                            type: string
                          from:
                            description: Word names a database, user, region, key
                              or the like.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          replyTo:
                            description: Word names a database, user, region, key
                              or the like.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          smtp:
                            description: SMTP is a mail server.
                            properties:
                              address:
                                description: Address is its host.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              authentication:
                                description: Authentication defaults to plain if there
                                  is a user, and else to none.
                                enum:
                                - none
                                - plain
                                - login
                                - cram_md5
                                - None
                                - Plain
                                - Login
                                type: string
                              domain:
                                description: Domain is the name that GitLab greets
                                  with.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              enabled:
                                description: Enabled turns it on.
                                type: boolean
                              opensslVerifyMode:
                                description: OpenSSLVerifyMode defaults to peer.
                                enum:
                                - none
                                - peer
                                - None
                                - Peer
                                type: string
                              password:
                                description: |-
                                  SecretValue is a reference, secret/<name>/<key>, to a Secret in the object's own namespace.
                                  Any other text is taken as the secret itself, with a warning.
                                maxLength: 8192
                                type: string
                              port:
                                description: Port defaults to 465 with TLS, and else
                                  to 587.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              starttlsAuto:
                                description: StartTLSAuto encrypts if the server offers
                                  it. It is the default without TLS.
                                type: boolean
                              tls:
                                description: TLS encrypts from the start.
                                type: boolean
                              username:
                                description: Word names a database, user, region,
                                  key or the like.
                                maxLength: 253
                                pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                type: string
                            type: object
                          subjectSuffix:
                            description: 'Text is one line without the characters
                              <, >, # and \.'
                            maxLength: 253
                            pattern: ^[^\x00-\x1f<>#\\]*$
                            type: string
                        type: object
                      serviceDeskEmail:
                        description: ServiceDeskEmail takes tickets. It needs IncomingEmail.
                        properties:
                          address:
                            description: Address is the account's, with %{key} where
                              GitLab puts its own part.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_][A-Za-z0-9_.+-]*(%\{key\})?@[A-Za-z0-9.-]+$
                            type: string
                          enabled:
                            description: Enabled turns it on.
                            type: boolean
                          host:
                            description: DNSName is a host name, an IPv4 address or
                              the name of an object.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          password:
                            description: |-
                              SecretValue is a reference, secret/<name>/<key>, to a Secret in the object's own namespace.
                              Any other text is taken as the secret itself, with a warning.
                            maxLength: 8192
                            type: string
                          port:
                            description: Port defaults to 993 with SSL, and else to
                              143.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          ssl:
                            description: SSL encrypts from the start. It is the default
                              without StartTLS.
                            type: boolean
                          startTls:
                            type: boolean
                          user:
                            description: Word names a database, user, region, key
                              or the like.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                        type: object
                    type: object
                  pages:
                    description: Pages serves static sites.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      ingress:
                        description: Ingress needs a wildcard name and certificate.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations go on the Ingress.
                            maxProperties: 64
                            type: object
                          hostname:
                            description: Hostname of the web defaults to <name>.<namespace>.<the
                              worker's --code-domain>. The others derive from it.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          https:
                            description: HTTPS says where the certificate comes from.
                              For Pages and the registry it defaults to the web's.
                            properties:
                              certManager:
                                description: CertManager has cert-manager issue one.
                                properties:
                                  clusterIssuerName:
                                    description: ClusterIssuerName is the ClusterIssuer.
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                    type: string
                                required:
                                - clusterIssuerName
                                type: object
                              customCertificate:
                                description: CustomCertificate is a certificate of
                                  your own.
                                properties:
                                  secretName:
                                    description: SecretName is a TLS Secret in the
                                      instance's namespace.
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                    type: string
                                required:
                                - secretName
                                type: object
                              mode:
                                description: Mode defaults to that of the block that
                                  is set. Global is the ingress controller's default
                                  certificate.
                                enum:
                                - Global
                                - CertManager
                                - CustomCertificate
                                type: string
                            type: object
                        type: object
                      s3:
                        description: S3 holds the sites.
                        properties:
                          bucketPrefix:
                            description: BucketPrefix defaults to d8. The bucket is
                              <prefix>-code-pages.
                            pattern: ^[a-z0-9][a-z0-9.-]{0,51}$
                            type: string
                          external:
                            description: External defaults to spec.storages.s3.external.
                            properties:
                              accessKey:
                                description: AccessKey is the key's id.
                                maxLength: 8192
                                type: string
                              azureAccessKey:
                                description: AzureAccessKey is refused, as AzureRM
                                  is.
                                maxLength: 8192
                                type: string
                              azureAccountName:
                                description: AzureAccountName is refused, as AzureRM
                                  is.
                                maxLength: 253
                                pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                type: string
                              endpoint:
                                description: Endpoint is [http[s]://]host[:port].
                                maxLength: 270
                                pattern: ^(https?://)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?/?$
                                type: string
                              provider:
                                description: Provider Generic needs an endpoint, and
                                  AWS a region. AzureRM is refused.
                                enum:
                                - Generic
                                - AWS
                                - YCloud
                                - AzureRM
                                type: string
                              region:
                                description: Region defaults to ru-central1 for YCloud,
                                  and to us-east-1 for Generic.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              secretKey:
                                description: SecretKey is the key.
                                maxLength: 8192
                                type: string
                              storageOptions:
                                description: StorageOptions turn server-side encryption
                                  on.
                                properties:
                                  serverSideEncryption:
                                    description: ServerSideEncryption is the method.
                                    enum:
                                    - AES256
                                    - aws:kms
                                    type: string
                                  serverSideEncryptionKmsKeyId:
                                    description: ServerSideEncryptionKmsKeyID is for
                                      aws:kms only.
                                    maxLength: 253
                                    pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                    type: string
                                type: object
                            required:
                            - provider
                            type: object
                          internal:
                            description: 'Internal is refused: Windlass runs no store.'
                            type: object
                          mode:
                            description: Mode can only be External.
                            enum:
                            - External
                            type: string
                        type: object
                    type: object
                  registry:
                    description: Registry serves container images.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      ingress:
                        description: Ingress is one host name.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations go on the Ingress.
                            maxProperties: 64
                            type: object
                          hostname:
                            description: Hostname of the web defaults to <name>.<namespace>.<the
                              worker's --code-domain>. The others derive from it.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          https:
                            description: HTTPS says where the certificate comes from.
                              For Pages and the registry it defaults to the web's.
                            properties:
                              certManager:
                                description: CertManager has cert-manager issue one.
                                properties:
                                  clusterIssuerName:
                                    description: ClusterIssuerName is the ClusterIssuer.
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                    type: string
                                required:
                                - clusterIssuerName
                                type: object
                              customCertificate:
                                description: CustomCertificate is a certificate of
                                  your own.
                                properties:
                                  secretName:
                                    description: SecretName is a TLS Secret in the
                                      instance's namespace.
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                    type: string
                                required:
                                - secretName
                                type: object
                              mode:
                                description: Mode defaults to that of the block that
                                  is set. Global is the ingress controller's default
                                  certificate.
                                enum:
                                - Global
                                - CertManager
                                - CustomCertificate
                                type: string
                            type: object
                        type: object
                      maintenance:
                        description: Maintenance is the registry's upkeep.
                        properties:
                          readOnly:
                            description: ReadOnly refuses pushes, and stops the purging.
                            type: boolean
                          uploadPurging:
                            description: UploadPurging removes uploads that were never
                              finished.
                            properties:
                              age:
                                description: Age defaults to 168h.
                                maxLength: 32
                                pattern: ^([0-9]+[hms])+$
                                type: string
                              dryrun:
                                type: boolean
                              enabled:
                                description: Enabled defaults to true.
                                type: boolean
                              interval:
                                description: Interval defaults to 24h.
                                maxLength: 32
                                pattern: ^([0-9]+[hms])+$
                                type: string
                            type: object
                        type: object
                      s3:
                        description: S3 holds the images.
                        properties:
                          bucketName:
                            description: BucketName defaults to d8-code-registry.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          external:
                            description: External defaults to spec.storages.s3.external.
                            properties:
                              accessKey:
                                description: AccessKey is the key's id.
                                maxLength: 8192
                                type: string
                              azureAccessKey:
                                description: AzureAccessKey is refused, as AzureRM
                                  is.
                                maxLength: 8192
                                type: string
                              azureAccountName:
                                description: AzureAccountName is refused, as AzureRM
                                  is.
                                maxLength: 253
                                pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                type: string
                              endpoint:
                                description: Endpoint is [http[s]://]host[:port].
                                maxLength: 270
                                pattern: ^(https?://)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?/?$
                                type: string
                              provider:
                                description: Provider Generic needs an endpoint, and
                                  AWS a region. AzureRM is refused.
                                enum:
                                - Generic
                                - AWS
                                - YCloud
                                - AzureRM
                                type: string
                              region:
                                description: Region defaults to ru-central1 for YCloud,
                                  and to us-east-1 for Generic.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              secretKey:
                                description: SecretKey is the key.
                                maxLength: 8192
                                type: string
                              storageOptions:
                                description: StorageOptions turn server-side encryption
                                  on.
                                properties:
                                  serverSideEncryption:
                                    description: ServerSideEncryption is the method.
                                    enum:
                                    - AES256
                                    - aws:kms
                                    type: string
                                  serverSideEncryptionKmsKeyId:
                                    description: ServerSideEncryptionKmsKeyID is for
                                      aws:kms only.
                                    maxLength: 253
                                    pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                    type: string
                                type: object
                            required:
                            - provider
                            type: object
                          internal:
                            description: 'Internal is refused: Windlass runs no store.'
                            type: object
                          mode:
                            description: Mode can only be External.
                            enum:
                            - External
                            type: string
                        type: object
                    type: object
                  runnerController:
                    description: 'RunnerController is refused: install GitLab''s runner
                      chart.'
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              gitData:
                description: GitData is where repositories are. It cannot change.
                properties:
                  storageClass:
                    description: StorageClass of the volumes.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  storagePerReplicaGb:
                    default: 50
                    description: StoragePerReplicaGb is the size of each, in GiB.
                    format: int32
                    maximum: 1000000
                    minimum: 1
                    type: integer
                required:
                - storageClass
                type: object
              network:
                description: Network says how people reach GitLab.
                properties:
                  certificates:
                    description: Certificates adds authorities to those that GitLab
                      trusts.
                    properties:
                      customCAs:
                        description: CustomCAs are in the instance's namespace.
                        items:
                          description: CustomCA is a Secret or a ConfigMap with certificates.
                          properties:
                            configMap:
                              description: ConfigMap is its name.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            keys:
                              description: Keys default to all.
                              items:
                                description: Word names a database, user, region,
                                  key or the like.
                                maxLength: 253
                                pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                type: string
                              maxItems: 32
                              type: array
                            secret:
                              description: Secret is its name.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                          type: object
                        maxItems: 32
                        type: array
                    type: object
                  gitSsh:
                    description: GitSSH is Git over SSH.
                    properties:
                      hostname:
                        description: Hostname is the one in clone URLs, and defaults
                          to the web's.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                      service:
                        description: Service publishes the port.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations go on the Service.
                            maxProperties: 64
                            type: object
                          nodePort:
                            description: NodePort is for that type only, and is then
                              the port in clone URLs.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          type:
                            description: Type defaults to ClusterIP, which only the
                              cluster reaches.
                            enum:
                            - ClusterIP
                            - NodePort
                            - LoadBalancer
                            type: string
                        type: object
                    type: object
                  ingressClass:
                    description: IngressClass defaults to the cluster's.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  useOwnLoadBalancer:
                    description: 'UseOwnLoadBalancer is refused: set gitSsh.service.type
                      to LoadBalancer.'
                    type: boolean
                  web:
                    description: Web is the UI, the API and Git over HTTPS.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations go on the Ingress.
                        maxProperties: 64
                        type: object
                      hostname:
                        description: Hostname of the web defaults to <name>.<namespace>.<the
                          worker's --code-domain>. The others derive from it.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                      https:
                        description: HTTPS says where the certificate comes from.
                          For Pages and the registry it defaults to the web's.
                        properties:
                          certManager:
                            description: CertManager has cert-manager issue one.
                            properties:
                              clusterIssuerName:
                                description: ClusterIssuerName is the ClusterIssuer.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                            required:
                            - clusterIssuerName
                            type: object
                          customCertificate:
                            description: CustomCertificate is a certificate of your
                              own.
                            properties:
                              secretName:
                                description: SecretName is a TLS Secret in the instance's
                                  namespace.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                            required:
                            - secretName
                            type: object
                          mode:
                            description: Mode defaults to that of the block that is
                              set. Global is the ingress controller's default certificate.
                            enum:
                            - Global
                            - CertManager
                            - CustomCertificate
                            type: string
                        type: object
                    type: object
                type: object
              scaling:
                default: {}
                description: Scaling sizes the components.
                properties:
                  highAvailability:
                    description: |-
                      HighAvailability runs at least two of each component, and three Gitaly nodes. It needs Praefect's
                      database. Admission turns it on from 3000 users, and it cannot be turned off again.
                    type: boolean
                  targetUserCount:
                    default: 100
                    description: TargetUserCount picks requests, limits and replicas.
                      10 is for development only.
                    enum:
                    - 10
                    - 100
                    - 300
                    - 500
                    - 1000
                    - 3000
                    - 5000
                    format: int32
                    type: integer
                type: object
              storages:
                description: Storages are the outside services that GitLab keeps its
                  other data in.
                properties:
                  postgres:
                    description: Postgres is PostgreSQL.
                    properties:
                      external:
                        description: External says how to reach it.
                        properties:
                          clientCert:
                            description: ClientCert is GitLab's certificate, as PEM.
                            maxLength: 8192
                            type: string
                          clientKey:
                            description: ClientKey is its key, as PEM.
                            maxLength: 8192
                            type: string
                          database:
                            description: Database is the main one. It must exist.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          host:
                            description: Host without a dot is a Service in the instance's
                              namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          password:
                            description: Password of that user.
                            maxLength: 8192
                            type: string
                          port:
                            default: 5432
                            description: Port defaults to 5432.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          praefectDatabase:
                            description: PraefectDatabase puts Praefect in front of
                              Gitaly. It cannot be added or removed later.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          praefectPassword:
                            description: PraefectPassword defaults to Password.
                            maxLength: 8192
                            type: string
                          praefectUsername:
                            description: PraefectUsername defaults to Username.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          serverCA:
                            description: ServerCA is the server's authority, as PEM.
                            maxLength: 8192
                            type: string
                          sslmode:
                            description: SSLMode is as in libpq. verify-ca goes with
                              the three certificates, and verify-full is refused.
                            enum:
                            - disable
                            - allow
                            - prefer
                            - require
                            - verify-ca
                            - verify-full
                            type: string
                          username:
                            description: Username owns it.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                        required:
                        - database
                        - host
                        - password
                        - username
                        type: object
                      internal:
                        description: 'Internal is refused: Windlass runs no store.'
                        type: object
                      mode:
                        description: Mode can only be External.
                        enum:
                        - External
                        type: string
                    required:
                    - external
                    type: object
                  redis:
                    description: Redis is Redis.
                    properties:
                      external:
                        description: External says how to reach it.
                        properties:
                          auth:
                            description: Auth holds Redis's password.
                            properties:
                              enabled:
                                description: Enabled sends the password.
                                type: boolean
                              password:
                                description: Password of Redis.
                                maxLength: 8192
                                type: string
                            type: object
                          host:
                            description: Host without a dot is a Service in the instance's
                              namespace.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          masterName:
                            description: MasterName is the master that the sentinels
                              watch.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          port:
                            description: Port defaults to 6379.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          sentinels:
                            description: Sentinels must not ask for a password.
                            items:
                              description: Sentinel is one Redis Sentinel.
                              properties:
                                host:
                                  description: Host of the sentinel.
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                  type: string
                                port:
                                  default: 26379
                                  description: Port defaults to 26379.
                                  format: int32
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                              required:
                              - host
                              type: object
                            maxItems: 9
                            type: array
                        type: object
                      internal:
                        description: 'Internal is refused: Windlass runs no store.'
                        type: object
                      mode:
                        description: Mode can only be External.
                        enum:
                        - External
                        type: string
                    required:
                    - external
                    type: object
                  s3:
                    description: S3 is the object storage.
                    properties:
                      bucketNames:
                        description: BucketNames default to d8-code- and the purpose.
                          The buckets must exist.
                        properties:
                          artifacts:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          ciSecureFiles:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          dependencyProxy:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          externalDiffs:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          lfs:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          packages:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          terraformState:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          uploads:
                            description: Bucket names an S3 bucket.
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                        type: object
                      external:
                        description: External says how to reach it.
                        properties:
                          accessKey:
                            description: AccessKey is the key's id.
                            maxLength: 8192
                            type: string
                          azureAccessKey:
                            description: AzureAccessKey is refused, as AzureRM is.
                            maxLength: 8192
                            type: string
                          azureAccountName:
                            description: AzureAccountName is refused, as AzureRM is.
                            maxLength: 253
                            pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                            type: string
                          endpoint:
                            description: Endpoint is [http[s]://]host[:port].
                            maxLength: 270
                            pattern: ^(https?://)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?/?$
                            type: string
                          provider:
                            description: Provider Generic needs an endpoint, and AWS
                              a region. AzureRM is refused.
                            enum:
                            - Generic
                            - AWS
                            - YCloud
                            - AzureRM
                            type: string
                          region:
                            description: Region defaults to ru-central1 for YCloud,
                              and to us-east-1 for Generic.
                            maxLength: 253
                            pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                            type: string
                          secretKey:
                            description: SecretKey is the key.
                            maxLength: 8192
                            type: string
                          storageOptions:
                            description: StorageOptions turn server-side encryption
                              on.
                            properties:
                              serverSideEncryption:
                                description: ServerSideEncryption is the method.
                                enum:
                                - AES256
                                - aws:kms
                                type: string
                              serverSideEncryptionKmsKeyId:
                                description: ServerSideEncryptionKmsKeyID is for aws:kms
                                  only.
                                maxLength: 253
                                pattern: ^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$
                                type: string
                            type: object
                        required:
                        - provider
                        type: object
                      internal:
                        description: 'Internal is refused: Windlass runs no store.'
                        type: object
                      mode:
                        description: Mode can only be External.
                        enum:
                        - External
                        type: string
                    required:
                    - external
                    type: object
                required:
                - postgres
                - redis
                - s3
                type: object
            required:
            - gitData
            - storages
            type: object
          status:
            default:
              observedGeneration: -1
            description: CodeInstanceStatus says how the components stand.
            properties:
              components:
                description: Components are the workloads of those releases.
                items:
                  description: Component is one Deployment, StatefulSet or Job.
                  properties:
                    kind:
                      description: Kind of the workload.
                      type: string
                    message:
                      description: Message says how far it is.
                      type: string
                    name:
                      description: Name of the workload.
                      type: string
                    ready:
                      description: Ready is true once all its pods are current and
                        available or, for a Job, once it has finished.
                      type: boolean
                  required:
                  - kind
                  - message
                  - name
                  - ready
                  type: object
                type: array
              conditions:
                description: Conditions are Ready, Processing and, while the spec
                  is invalid, Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
              releases:
                description: Releases are the Helm releases.
                items:
                  description: Release is one Helm release.
                  properties:
                    chart:
                      description: Chart is its name and version.
                      type: string
                    name:
                      description: Name of the release, in the instance's namespace.
                      type: string
                    revision:
                      description: Revision counts installs and upgrades.
                      format: int64
                      type: integer
                  required:
                  - chart
                  - name
                  - revision
                  type: object
                type: array
              searchURL:
                description: SearchURL is OpenSearch's address, for GitLab's advanced
                  search settings.
                type: string
              url:
                description: URL is where people sign in.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
