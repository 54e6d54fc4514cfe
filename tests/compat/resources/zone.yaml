---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:34:26Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: edgvinl4a
  name: main
  namespace: edgvinl4a
  resourceVersion: "8079"
  uid: d053d872-38be-43a6-be07-d68da6274523
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  gateway:
    admin:
      url: http://127.0.0.1:42447
    presets:
    - default: true
      name: public
      urls:
      - basePath: /next
        hostname: 127.0.0.1
        port: 33187
        scheme: http
    propagationDelay: 0s
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/main-zone-secrets/password-1
      userName: admin
    secretRotation:
      enabled: true
      expirationPeriod: 8760h0m0s
      gracePeriod: 168h0m0s
      notificationThresholds:
      - before: 24h0m0s
    takeOver:
      clients:
      - shop--ads--banner
      - shop--orders--orders
      - shop--web--kiosk
      - shop--web--scraper
      - shop--web--storefront
      realm: edgvinl4a
    url: http://127.0.0.1:27436
  managedRoutes: {}
  maxOrphanRemovals: 10
  visibility: Enterprise
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:34:39Z"
    message: Kong and Keycloak are ready
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:34:37Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  links:
    gatewayIssuer: http://127.0.0.1:27436/realms/edgvinl4a
    gatewayUrl: http://127.0.0.1:33187/next
  namespace: edgvinl4a--main
  observedGeneration: 2
  realmName: edgvinl4a
---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:27:55Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: es7hy6mh3
  name: main
  namespace: es7hy6mh3
  resourceVersion: "1196"
  uid: 1392b777-597a-41c7-828a-45e4bead07b6
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  - ::1
  - localhost
  externalIdPolicies:
  - pattern: ^icto-[0-9]+$
    scheme: icto
  gateway:
    admin:
      url: http://127.0.0.1:31077
    dedicated: true
    presets:
    - default: true
      name: default
      urls:
      - basePath: /es7hy6mh3-main
        hostname: 127.0.0.1
        port: 22188
        scheme: http
    propagationDelay: 1s
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/keycloak-admin/password
      userName: admin
    url: http://127.0.0.1:27436
  managedRoutes:
    routes:
    - name: status
      path: /status
      type: Proxy
      url: http://127.0.0.1:28129
    - name: teams
      path: /teams/api
      type: TeamAPI
      url: http://127.0.0.1:28129
  maxOrphanRemovals: 10
  visibility: Enterprise
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:27:56Z"
    message: 'setting up Keycloak: no answer yet; still trying'
    observedGeneration: 1
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:27:56Z"
    message: ""
    observedGeneration: 1
    reason: Provisioning
    status: "True"
    type: Processing
  observedGeneration: 1
---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:33:09Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eq3fgqqq3
  name: main
  namespace: eq3fgqqq3
  resourceVersion: "5935"
  uid: 1ab554a5-6b61-44f8-8e1b-f435b6a4afd2
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  - ::1
  - localhost
  gateway:
    admin:
      clientId: rover
      clientSecret: secret/kong/client
      header:
        name: apikey
        value: secret/kong/key
      url: http://127.0.0.1:46483
    dedicated: true
    presets:
    - default: true
      name: default
      urls:
      - basePath: /eq3fgqqq3-main
        hostname: 127.0.0.1
        port: 37017
        scheme: http
    propagationDelay: 0s
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/keycloak-admin/password
      userName: admin
    secretRotation:
      enabled: true
      expirationPeriod: 2h0m0s
      gracePeriod: 1h0m0s
    url: http://127.0.0.1:33307
  maxOrphanRemovals: 10
  visibility: Enterprise
status:
  observedGeneration: -1
---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:28:06Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: emokp7mrb
  name: east
  namespace: emokp7mrb
  resourceVersion: "1282"
  uid: 1e7fdbe8-dca5-40ae-86ad-3c0ccd7f45e0
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  - ::1
  - localhost
  gateway:
    admin:
      url: http://127.0.0.1:36201
    presets:
    - default: true
      name: default
      urls:
      - basePath: /emokp7mrb-east
        hostname: 127.0.0.1
        port: 39807
        scheme: http
    - features:
      - enabled: true
        name: ConsumerFailover
      name: failover
      urls:
      - basePath: /failover-east
        hostname: 127.0.0.1
        port: 39807
        scheme: http
    propagationDelay: 200ms
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/keycloak-admin/password
      userName: admin
    url: http://127.0.0.1:27436
  maxOrphanRemovals: 10
  visibility: Enterprise
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:08Z"
    message: Kong and Keycloak are ready
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:08Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  links:
    gatewayIssuer: http://127.0.0.1:27436/realms/emokp7mrb
    gatewayUrl: http://127.0.0.1:39807/emokp7mrb-east
  namespace: emokp7mrb--east
  observedGeneration: 1
  realmName: emokp7mrb
---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:27:55Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: es7hy6mh3
  name: main
  namespace: es7hy6mh3
  resourceVersion: "1469"
  uid: 1392b777-597a-41c7-828a-45e4bead07b6
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  - ::1
  - localhost
  externalIdPolicies:
  - pattern: ^icto-[0-9]+$
    scheme: icto
  gateway:
    admin:
      url: http://127.0.0.1:31077
    dedicated: true
    presets:
    - default: true
      name: default
      urls:
      - basePath: /es7hy6mh3-main
        hostname: 127.0.0.1
        port: 22188
        scheme: http
    propagationDelay: 1s
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/keycloak-admin/password
      userName: admin
    url: http://127.0.0.1:27436
  maxOrphanRemovals: 10
  visibility: Enterprise
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:11Z"
    message: Kong and Keycloak are ready
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:11Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  links:
    gatewayIssuer: http://127.0.0.1:27436/realms/es7hy6mh3
    gatewayUrl: http://127.0.0.1:22188/es7hy6mh3-main
  managedRoutes:
  - http://127.0.0.1:22188/es7hy6mh3-main/status
  - http://127.0.0.1:22188/es7hy6mh3-main/teams/api
  namespace: es7hy6mh3--main
  observedGeneration: 1
  realmName: es7hy6mh3
---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:34:47Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ecwsoaemf
  name: main
  namespace: ecwsoaemf
  resourceVersion: "8268"
  uid: c93d1ca1-ec20-4acd-9f3c-23bca169581a
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  - ::1
  - localhost
  gateway:
    admin:
      url: http://127.0.0.1:31077
    dedicated: true
    presets:
    - default: true
      name: default
      urls:
      - basePath: /ecwsoaemf-main
        hostname: 127.0.0.1
        port: 22188
        scheme: http
    propagationDelay: 1s
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/keycloak-admin/password
      userName: admin
    url: http://127.0.0.1:27436
  maxOrphanRemovals: 10
  visibility: World
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:34:52Z"
    message: Kong and Keycloak are ready
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:34:52Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  links:
    gatewayIssuer: http://127.0.0.1:27436/realms/ecwsoaemf
    gatewayUrl: http://127.0.0.1:22188/ecwsoaemf-main
  namespace: ecwsoaemf--main
  observedGeneration: 1
  realmName: ecwsoaemf
---
apiVersion: admin.windlass.dev/v1
kind: Zone
metadata:
  creationTimestamp: "2026-12-30T06:27:31Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: e65kdwze6
  name: main
  namespace: e65kdwze6
  resourceVersion: "870"
  uid: bbe86c50-f701-4b49-a6a7-25b98f216b9d
spec:
  allowedUpstreams:
  - 127.0.0.0/8
  - ::1
  - localhost
  gateway:
    admin:
      url: http://127.0.0.1:31077
    dedicated: true
    presets:
    - default: true
      name: default
      urls:
      - basePath: /e65kdwze6-main
        hostname: 127.0.0.1
        port: 22188
        scheme: http
    propagationDelay: 1s
  identityProvider:
    admin:
      clientId: admin-cli
      password: secret/keycloak-admin/password
      url: http://127.0.0.1:36133
      userName: admin
    secretRotation:
      enabled: true
      expirationPeriod: 2h0m0s
      gracePeriod: 1h0m0s
    url: http://127.0.0.1:27436
  maxOrphanRemovals: 10
  visibility: Enterprise
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:27:33Z"
    message: Kong and Keycloak are ready
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:27:33Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  links:
    gatewayIssuer: http://127.0.0.1:27436/realms/e65kdwze6
    gatewayUrl: http://127.0.0.1:22188/e65kdwze6-main
  namespace: e65kdwze6--main
  observedGeneration: 1
  realmName: e65kdwze6
