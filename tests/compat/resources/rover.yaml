---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:31:46Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: eeayg7gxc
  name: search
  namespace: eeayg7gxc--shop--web
  resourceVersion: "4578"
  uid: c78058b4-850a-4258-b111-7f409181cb17
spec:
  secretRotation:
    now: true
    revision: 1
  subscriptions:
  - api:
      basePath: /stock/v1
      security:
        m2m:
          scopes:
          - read
  - event:
      delivery:
        payload: Data
        type: ServerSentEvent
      eventType: shop.stock.changed.v1
  - api:
      basePath: /cart/v1
      security:
        m2m:
          scopes:
          - read
  - event:
      delivery:
        payload: Data
        type: ServerSentEvent
      eventType: shop.cart.changed.v1
  zone: main
status:
  apiSubscriptions:
  - approval:
      name: shop--web--search--stock-v1
      namespace: eeayg7gxc--shop--orders
    basePath: /stock/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:22188/eeayg7gxc-main/stock/v1
  - approval:
      name: shop--web--search--cart-v1
      namespace: eeayg7gxc--shop--web
    basePath: /cart/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:22188/eeayg7gxc-main/cart/v1
  clientId: shop--web--search
  conditions:
  - lastTransitionTime: "2026-12-30T06:31:49Z"
    message: 0 exposed, 4 subscribed
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:31:47Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  credentials: search-credentials
  eventSubscriptions:
  - approval:
      name: shop--web--search--shop.stock.changed.v1
      namespace: eeayg7gxc--shop--orders
    eventType: shop.stock.changed.v1
    message: granted
    reason: Provisioned
    redeliveryUrl: http://127.0.0.1:22188/eeayg7gxc-main/horizon/subscriptions/v1/shop.stock.changed.v1
    subscriptionId: 382c01e6a269fd78aa29244ed8a7a5aa8e1aba75
    url: http://127.0.0.1:22188/eeayg7gxc-main/horizon/sse/v1/shop.stock.changed.v1/382c01e6a269fd78aa29244ed8a7a5aa8e1aba75
  - approval:
      name: shop--web--search--shop.cart.changed.v1
      namespace: eeayg7gxc--shop--web
    eventType: shop.cart.changed.v1
    message: granted
    reason: Provisioned
    redeliveryUrl: http://127.0.0.1:22188/eeayg7gxc-main/horizon/subscriptions/v1/shop.cart.changed.v1
    subscriptionId: ac501f46f44269b08dcdb182fe7edc6c03c146fc
    url: http://127.0.0.1:22188/eeayg7gxc-main/horizon/sse/v1/shop.cart.changed.v1/ac501f46f44269b08dcdb182fe7edc6c03c146fc
  observedGeneration: 2
  secret:
    revision: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:29:59Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: e5jqvsb4w
  name: orders
  namespace: e5jqvsb4w--shop--orders
  resourceVersion: "3037"
  uid: e4f4b13a-7ac5-434a-a6cf-23c0e201fce2
spec:
  exposures:
  - api:
      approval:
        strategy: Simple
      basePath: /shop/orders/v1
      upstreams:
      - url: http://127.0.0.1:28129/orders
      visibility: Enterprise
  - event:
      approval:
        strategy: Auto
      eventType: shop.order.shipped.v1
      scopes:
      - name: brief
        trigger:
          responseFilter:
            mode: Include
            paths:
            - id
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /shop/orders/v1
    reason: Provisioned
    url: http://127.0.0.1:22188/e5jqvsb4w-main/shop/orders/v1
  clientId: shop--orders--orders
  conditions:
  - lastTransitionTime: "2026-12-30T06:30:01Z"
    message: 2 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:30:01Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: orders-credentials
  eventExposures:
  - eventType: shop.order.shipped.v1
    reason: Provisioned
    url: http://127.0.0.1:22188/e5jqvsb4w-main/horizon/events/v1
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:24Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
  name: prices
  namespace: ei27rd625--shop--orders
  resourceVersion: "13131"
  uid: 85ab2400-fffe-4713-8b4b-4179d12aa733
spec:
  exposures:
  - api:
      approval:
        strategy: Simple
      basePath: /shop/prices/v1
      traffic:
        rateLimit:
          consumers:
            default:
              limits:
                hour: 5
          provider:
            limits:
              hour: 1000
              second: 50
      transformation:
        request:
          headers:
            add:
            - 'X-Shop: main'
            remove:
            - X-Debug
      upstreams:
      - url: http://127.0.0.1:28129/stable
        weight: 90
      - url: http://127.0.0.1:28129/canary
        weight: 10
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /shop/prices/v1
    message: waiting for Team shop--orders; an administrator creates it in namespace
      ei27rd625
    reason: PreconditionNotMet
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:46Z"
    message: waiting for Team shop--orders; an administrator creates it in namespace
      ei27rd625
    observedGeneration: 1
    reason: PreconditionNotMet
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:24Z"
    message: ""
    observedGeneration: 1
    reason: Blocked
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:24Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
  name: idp
  namespace: ei27rd625--shop--orders
  resourceVersion: "12535"
  uid: b32052bf-8a3c-4481-8268-b383556fd211
spec:
  exposures:
  - api:
      approval:
        strategy: Auto
      basePath: /idp/v1
      security:
        m2m:
          externalIDP:
            client:
              clientId: shop
              clientSecret: redacted
            tokenEndpoint: http://127.0.0.1:40129
            tokenRequest: client_secret_basic
          scopes:
          - theirs
      upstreams:
      - url: http://127.0.0.1:28129
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /idp/v1
    reason: Provisioned
    url: http://127.0.0.1:44987/ei27rd625-main/idp/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:24Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:24Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:28:08Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 3
  labels:
    windlass.dev/environment: emokp7mrb
  name: stock
  namespace: emokp7mrb--shop--orders
  resourceVersion: "1727"
  uid: 8ef3c29f-16e4-4403-9cd2-f72aeb630259
spec:
  exposures:
  - api:
      approval:
        strategy: Auto
      basePath: /stock/v1
      traffic:
        failover:
          zones:
          - west
        rateLimit:
          consumers:
            overrides:
            - consumer: shop--web--stock-twin
              limits:
                hour: 2
      upstreams:
      - url: http://127.0.0.1:28129
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /stock/v1
    reason: Provisioned
    url: http://127.0.0.1:44475/emokp7mrb-main/stock/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:29Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 3
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:23Z"
    message: ""
    observedGeneration: 3
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 3
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:33Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
  name: shaped-own
  namespace: ei27rd625--shop--web
  resourceVersion: "12720"
  uid: 9e44ad4f-dfb6-4997-8e41-4c345abe9ecd
spec:
  subscriptions:
  - api:
      basePath: /shaped/v1
      transformation:
        request:
          headers:
            add:
            - x-mine:1
            - x-debug:1
            - x_team:mine
            remove:
            - x-noise
  zone: main
status:
  apiSubscriptions:
  - approval:
      name: shop--web--shaped-own--shaped-v1
      namespace: ei27rd625--shop--orders
    basePath: /shaped/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:44987/ei27rd625-main/shaped/v1
  clientId: shop--web--shaped-own
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:33Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:33Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: shaped-own-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:28:08Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: emokp7mrb
  name: stock-east
  namespace: emokp7mrb--shop--web
  resourceVersion: "1754"
  uid: eab9f4dc-66f6-4576-bdf6-630f2d0e0eff
spec:
  ipRestrictions:
    allow:
    - 127.0.0.2
  subscriptions:
  - api:
      basePath: /stock/v1
      security:
        m2m:
          scopes:
          - read
      traffic:
        failover:
          enabled: true
  zone: east
status:
  apiSubscriptions:
  - approval:
      name: shop--web--stock-east--stock-v1
      namespace: emokp7mrb--shop--orders
    basePath: /stock/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:39807/emokp7mrb-east/stock/v1
  clientId: shop--web--stock-east
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:30Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:30Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: stock-east-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:36:29Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eu35y7ixx
  name: far
  namespace: eu35y7ixx--shop--orders
  resourceVersion: "10257"
  uid: b67a1154-5f37-414d-9b02-b50453141a0d
spec:
  subscriptions:
  - event:
      delivery:
        callback: http://127.0.0.1:41881/far
        payload: Data
        type: Callback
      eventType: shop.order.shipped.v1
      scopes:
      - everything
  zone: east
status:
  observedGeneration: -1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:28:14Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: es7hy6mh3
  name: status-app
  namespace: es7hy6mh3--shop--web
  resourceVersion: "1509"
  uid: 45d1616b-104e-4fff-8ace-1186fb803325
spec:
  externalIds:
  - id: icto-12
    scheme: icto
  subscriptions:
  - api:
      basePath: /status/v1
  zone: main
status:
  apiSubscriptions:
  - approval:
      name: shop--web--status-app--status-v1
      namespace: es7hy6mh3--shop--orders
    basePath: /status/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:22188/es7hy6mh3-main/status/v1
  clientId: shop--web--status-app
  conditions:
  - lastTransitionTime: "2026-12-30T06:28:20Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:28:17Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: status-app-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:27Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
  name: basic
  namespace: ei27rd625--shop--orders
  resourceVersion: "12596"
  uid: ba6c0e21-9d69-4317-9d90-8ec1f58b5f18
spec:
  exposures:
  - api:
      approval:
        strategy: Auto
      basePath: /basic/v1
      security:
        m2m:
          basic:
            password: secret/backend/password
            username: shop
      upstreams:
      - url: http://127.0.0.1:28129
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /basic/v1
    reason: Provisioned
    url: http://127.0.0.1:44987/ei27rd625-main/basic/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:27Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:27Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:28Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: ei27rd625
  name: basic-own
  namespace: ei27rd625--shop--web
  resourceVersion: "12666"
  uid: cd5d7dbb-2f54-4fad-87fd-010a18aa0570
spec:
  subscriptions:
  - api:
      basePath: /basic/v1
      security:
        m2m:
          basic:
            password: secret/absent/password
            username: web
  zone: main
status:
  apiSubscriptions:
  - approval:
      name: shop--web--basic-own--basic-v1
      namespace: ei27rd625--shop--orders
    basePath: /basic/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:44987/ei27rd625-main/basic/v1
  clientId: shop--web--basic-own
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:30Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:30Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: basic-own-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:24Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
  name: idp-own
  namespace: ei27rd625--shop--web
  resourceVersion: "12564"
  uid: 5156e895-3af9-4d4d-afd8-982e8d30ce95
spec:
  subscriptions:
  - api:
      basePath: /idp/v1
      security:
        m2m:
          client:
            clientId: web
            clientSecret: redacted
          scopes:
          - mine
  zone: main
status:
  apiSubscriptions:
  - approval:
      name: shop--web--idp-own--idp-v1
      namespace: ei27rd625--shop--orders
    basePath: /idp/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:44987/ei27rd625-main/idp/v1
  clientId: shop--web--idp-own
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:26Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:26Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: idp-own-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:28:58Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 3
  labels:
    windlass.dev/environment: erfvoyryt
  name: storefront
  namespace: erfvoyryt--shop--web
  resourceVersion: "2265"
  uid: 9ea05967-b65f-4dc2-a4ea-7b400a415f7d
spec:
  clientSecret: Rotate
  secretRotation:
    revision: 1
  subscriptions:
  - api:
      basePath: /shop/orders/v1
  zone: main
status:
  apiSubscriptions:
  - approval:
      name: shop--web--storefront--shop-orders-v1
      namespace: erfvoyryt--shop--orders
    basePath: /shop/orders/v1
    message: granted
    reason: Provisioned
    url: http://127.0.0.1:22188/erfvoyryt-main/shop/orders/v1
  clientId: shop--web--storefront
  conditions:
  - lastTransitionTime: "2026-12-30T06:29:01Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:29:01Z"
    message: ""
    observedGeneration: 2
    reason: Done
    status: "False"
    type: Processing
  credentials: storefront-credentials
  observedGeneration: 2
  secret:
    expiresAt: "2026-12-30T08:29:11Z"
    previousExpiresAt: "2026-12-30T07:29:11Z"
    revision: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:38:34Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ei27rd625
  name: breaker
  namespace: ei27rd625--shop--orders
  resourceVersion: "12783"
  uid: eb3e775c-63a8-4f21-aebd-665d225b65fe
spec:
  exposures:
  - api:
      approval:
        strategy: Auto
      basePath: /breaker/v1
      traffic:
        circuitBreaker:
          enabled: true
      upstreams:
      - url: http://127.0.0.1:46301
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /breaker/v1
    reason: Provisioned
    url: http://127.0.0.1:44987/ei27rd625-main/breaker/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:35Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:34Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:41:59Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: e7aradiaj
  name: fenced-app
  namespace: e7aradiaj--shop--web
  resourceVersion: "1855"
  uid: a9c5b09e-702b-4e54-bb1b-05e69babec45
spec:
  ipRestrictions:
    allow:
    - 127.0.0.2/31
    deny:
    - 127.0.0.3
  subscriptions:
  - api:
      basePath: /fenced/v1
  zone: main
status:
  apiSubscriptions:
  - basePath: /fenced/v1
    message: waiting for team shop--orders to expose the API in a Rover
    reason: PreconditionNotMet
  clientId: shop--web--fenced-app
  conditions:
  - lastTransitionTime: "2026-12-30T06:42:00Z"
    message: waiting 200ms for a change to reach every Kong worker in Zone main
    observedGeneration: 1
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:42:01Z"
    message: ""
    observedGeneration: 1
    reason: Provisioning
    status: "True"
    type: Processing
  credentials: fenced-app-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:36:17Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eu35y7ixx
  name: orders
  namespace: eu35y7ixx--shop--orders
  resourceVersion: "9915"
  uid: 9c42f329-de5f-4146-9763-b0ab09777b87
spec:
  exposures:
  - event:
      approval:
        strategy: Simple
      eventType: shop.order.shipped.v1
      scopes:
      - name: default
        trigger:
          responseFilter:
            mode: Exclude
            paths:
            - customer
      - name: everything
      visibility: Enterprise
  zone: main
status:
  clientId: shop--orders--orders
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:20Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:18Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: orders-credentials
  eventExposures:
  - eventType: shop.order.shipped.v1
    reason: Provisioned
    url: http://127.0.0.1:39085/eu35y7ixx-main/horizon/events/v1
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:35:00Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: edgvinl4a
  name: invoices
  namespace: edgvinl4a--shop--billing
  resourceVersion: "8542"
  uid: a2f84cf0-4853-4602-8d6d-801ab2d1d722
spec:
  exposures:
  - api:
      approval:
        strategy: Simple
      basePath: /invoices/v1
      upstreams:
      - url: http://127.0.0.1:28129/invoices
      visibility: Zone
  zone: main
status:
  apiExposures:
  - basePath: /invoices/v1
    reason: Provisioned
    url: http://127.0.0.1:33187/invoices/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:35:01Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:35:01Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:34:52Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: ecwsoaemf
  name: orders
  namespace: ecwsoaemf--shop--orders
  resourceVersion: "8367"
  uid: b969a3c5-fdd7-4e67-8a74-0a9a466993d3
spec:
  exposures:
  - api:
      approval:
        strategy: Auto
      basePath: /shop/orders/v1
      upstreams:
      - url: http://127.0.0.1:28129/orders
      visibility: World
  zone: main
status:
  apiExposures:
  - basePath: /shop/orders/v1
    reason: Provisioned
    url: http://127.0.0.1:22188/ecwsoaemf-main/shop/orders/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:34:54Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:34:54Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:37:07Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eyfor2azy
  name: orders
  namespace: eyfor2azy--shop--orders
  resourceVersion: "10968"
  uid: 90bd48f8-051f-4116-bc37-716575ca28bf
spec:
  exposures:
  - api:
      approval:
        strategy: FourEyes
      basePath: /shop/orders/v1
      upstreams:
      - url: http://127.0.0.1:28129/orders
      visibility: Enterprise
  zone: main
status:
  apiExposures:
  - basePath: /shop/orders/v1
    reason: Provisioned
    url: http://127.0.0.1:22188/eyfor2azy-main/shop/orders/v1
  conditions:
  - lastTransitionTime: "2026-12-30T06:37:08Z"
    message: 1 exposed, 0 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:37:08Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:30:49Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: epq7hhwz5
  name: storefront
  namespace: epq7hhwz5--shop--web
  resourceVersion: "3744"
  uid: cf855862-803b-461a-8d75-c1c14523939a
spec:
  subscriptions:
  - api:
      basePath: /shop/orders/v1
      organization: acme
      security:
        m2m:
          scopes:
          - read
  zone: main
status:
  apiSubscriptions:
  - basePath: /shop/orders/v1
    message: 'at organization acme: granted'
    reason: Provisioned
    url: http://127.0.0.1:22188/epq7hhwz5-main/_remote/shop--web--storefront/acme/shop/orders/v1
  clientId: shop--web--storefront
  conditions:
  - lastTransitionTime: "2026-12-30T06:31:04Z"
    message: 0 exposed, 1 subscribed
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:30:56Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  credentials: storefront-credentials
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:36:01Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eqt6nveyb
  name: linked
  namespace: eqt6nveyb--shop--orders
  resourceVersion: "9737"
  uid: 429c7cbb-0b42-45b9-a515-ec55781545fd
spec:
  subscriptions:
  - event:
      delivery:
        callback: http://127.0.0.1:45645
        payload: DataRef
        type: Callback
      eventType: shop.order.placed.v1
  zone: main
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:12Z"
    message: waiting for Team shop--orders; an administrator creates it in namespace
      eqt6nveyb
    observedGeneration: 1
    reason: PreconditionNotMet
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:02Z"
    message: ""
    observedGeneration: 1
    reason: Blocked
    status: "False"
    type: Processing
  eventSubscriptions:
  - eventType: shop.order.placed.v1
    message: waiting for Team shop--orders; an administrator creates it in namespace
      eqt6nveyb
    reason: PreconditionNotMet
  observedGeneration: 1
---
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  creationTimestamp: "2026-12-30T06:35:59Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: eqt6nveyb
  name: checkout
  namespace: eqt6nveyb--shop--orders
  resourceVersion: "9792"
  uid: 469834cd-9914-4b89-a7f8-d25c447d6f8e
spec:
  exposures:
  - event:
      approval:
        strategy: Auto
      eventType: shop.order.placed.v1
      scopes:
      - name: default
        trigger:
          responseFilter:
            mode: Exclude
            paths:
            - customer
      visibility: Enterprise
  zone: main
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:14Z"
    message: waiting for Team shop--orders; an administrator creates it in namespace
      eqt6nveyb
    observedGeneration: 1
    reason: PreconditionNotMet
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:00Z"
    message: ""
    observedGeneration: 1
    reason: Blocked
    status: "False"
    type: Processing
  eventExposures:
  - eventType: shop.order.placed.v1
    message: waiting for Team shop--orders; an administrator creates it in namespace
      eqt6nveyb
    reason: PreconditionNotMet
  observedGeneration: 1
