# Every field that is not refused, as the API server stores it. Each secret is a literal that starts with "hush".
metadata: {name: code, namespace: tools}
spec:
  edition: ee
  deletionPolicy: Retain
  scaling: {targetUserCount: 3000, highAvailability: true}
  gitData: {storageClass: fast, storagePerReplicaGb: 100}
  storages:
    postgres:
      mode: External
      external:
        host: db.example.com
        port: 6432
        database: main_db
        username: main_user
        password: hush-postgres
        praefectDatabase: praefect_db
        praefectUsername: praefect_user
        praefectPassword: hush-praefect
        sslmode: verify-ca
        serverCA: hush-ca
        clientCert: hush-cert
        clientKey: hush-key
    redis:
      external:
        sentinels: [{host: s1.example.com, port: 26379}, {host: s2, port: 26380}]
        masterName: primary
        auth: {enabled: true, password: hush-redis}
    s3:
      external:
        provider: Generic
        endpoint: s3.example.com:9000
        region: here-1
        accessKey: hush-id
        secretKey: hush-s3
        storageOptions: {serverSideEncryption: "aws:kms", serverSideEncryptionKmsKeyId: "arn:aws:kms:here-1:1:key/a"}
      bucketNames:
        artifacts: b-artifacts
        ciSecureFiles: b-secure
        dependencyProxy: b-proxy
        externalDiffs: b-diffs
        lfs: b-lfs
        packages: b-packages
        terraformState: b-state
        uploads: b-uploads
  network:
    ingressClass: public
    certificates:
      customCAs: [{secret: corp-ca, keys: [root.crt]}, {configMap: more-cas}]
    web:
      hostname: git.example.com
      annotations: {example.com/web: "a: b"}
      https: {mode: CertManager, certManager: {clusterIssuerName: acme}}
    gitSsh:
      hostname: ssh.example.com
      service: {type: NodePort, nodePort: 32022, annotations: {example.com/ssh: "yes"}}
  backup:
    enabled: true
    cronSchedule: 0 3 * * *
    backupStorageGb: 30
    s3:
      bucketName: b-backups
      tmpBucketName: b-tmp
      external: {provider: Generic, endpoint: "https://s3.example.com:9000", region: here-1, accessKey: hush-backup-id, secretKey: hush-backup}
    persistentVolumeClaim: {enabled: true, storageClass: slow}
  appConfig:
    signinEnabled: true
    signupEnabled: false
    usernameChangeEnabled: false
    defaultColorMode: 2
    rackAttack:
      gitlabBasicAuth: {ipWhitelist: [10.0.0.0/8], maxretry: 7, findtime: 61, bantime: 3601}
    omniauth:
      enabled: true
      providers: ["{name: openid_connect, args: {client_options: {secret: hush-oidc}}}"]
      allowBypassTwoFactor: [saml]
      allowSingleSignOn: true
      autoLinkUser: [openid_connect]
      syncProfileAttributes: [name, email]
      syncProfileFromProvider: true
      autoLinkLdapUser: true
      autoLinkSamlUser: true
      autoSignInWithProvider: openid_connect
      blockAutoCreatedUsers: false
      externalProviders: [github, google_oauth2]
  features:
    globalSearch: {enabled: true}
    mail:
      outgoingEmail:
        displayName: Example's Code
        from: code@example.com
        replyTo: noreply@example.com
        subjectSuffix: "[code]"
        smtp:
          enabled: true
          address: smtp.example.com
          port: 2465
          authentication: login
          username: mailer
          password: hush-smtp
          domain: helo.example.com
          tls: true
          starttlsAuto: false
          opensslVerifyMode: none
      incomingEmail: {enabled: true, address: "in+%{key}@example.com", host: imap.example.com, startTls: true, user: in@example.com, password: hush-in}
      serviceDeskEmail: {enabled: true, address: "desk+%{key}@example.com", host: desk.example.com, port: 1993, ssl: true, user: desk, password: hush-desk}
    pages:
      enabled: true
      s3:
        bucketPrefix: our
        external: {provider: Generic, endpoint: "s3.example.com:9000/", region: here-1, accessKey: hush-pages-id, secretKey: hush-pages}
      ingress:
        https: {customCertificate: {secretName: wildcard}}
    registry:
      enabled: true
      s3:
        bucketName: b-images
        external: {provider: AWS, region: eu-west-1, accessKey: hush-images-id, secretKey: hush-images, storageOptions: {serverSideEncryption: AES256}}
      ingress: {hostname: images.example.com, https: {mode: Global}}
      maintenance:
        uploadPurging: {enabled: true, age: 48h, interval: 12h, dryrun: true}
