apiVersion: rover.windlass.dev/v1
kind: Rover
metadata: {name: shop, namespace: dev--shop--web}
spec:
  zone: main
  clientSecret: "0123"
  externalIds: [{scheme: cmdb, id: app-7}, {scheme: icto, id: icto-12}, {scheme: psi, id: PSI-123456}]
  ipRestrictions: {allow: [192.0.2.0/24], deny: [192.0.2.7]}
  authentication:
    m2m: {tokenRequest: client_secret_post}
  exposures:
    - api:
        basePath: /shop/cart/v1
        upstreams: [{url: "https://cart.example.com"}]
        visibility: World
        approval: {strategy: FourEyes, trustedTeams: [{group: shop, team: orders}]}
        security:
          m2m:
            basic: {username: gate, password: "open #1"}
        traffic:
          failover: {zones: [spare]}
          circuitBreaker: {enabled: true}
          rateLimit:
            provider:
              limits: {second: 10, minute: 100, hour: 1000}
              options: {faultTolerant: false, hideClientHeaders: true}
            consumers:
              default: {limits: {second: 1, minute: 10, hour: 100}}
              overrides: [{consumer: shop--orders--till, limits: {second: 2, minute: 20, hour: 200}}]
        transformation:
          request:
            headers: {remove: [X-Debug], add: ["X-Shop:web"]}
    - api:
        basePath: /shop/search/v2
        upstreams: [{url: "https://a.example.com", weight: 30}, {url: "https://b.example.com", weight: 70}]
        traffic:
          loadBalancing: {strategy: LeastConnections}
        security:
          m2m:
            scopes: [read]
            externalIDP:
              tokenEndpoint: https://login.example.com/token
              grantType: password
              tokenRequest: client_secret_basic
              client: {clientId: search, clientSecret: secret/search/secret, clientKey: secret/search/key, refreshToken: secret/search/refresh}
              basic: {username: robot, password: secret/search/password}
    - event:
        eventType: shop.cart.filled.v1
        visibility: Zone
        approval: {strategy: Auto, trustedTeams: [{group: shop, team: orders}]}
        additionalPublisherIds: [shop--web--kiosk]
        scopes:
          - name: large
            trigger: &trigger {responseFilter: {paths: [total.amount], mode: Exclude}, selectionFilter: {attributes: {subject: "7"}, expression: {or: [{gt: {field: $.total, value: 9.5}}, {in: {field: $.day, value: ["2031-01-02", 3, true, null]}}]}}}
  subscriptions:
    - api:
        basePath: /shop/stock/v1
        organization: partner
        traffic: {failover: {enabled: true}}
        security:
          m2m:
            scopes: [read, write]
            client: {clientId: web, clientSecret: one, clientKey: two, refreshToken: three}
    - api:
        basePath: /shop/orders/v1
        traffic: {failover: {enabled: false}}
        transformation:
          request:
            headers: {remove: [X-Trace], add: ["X-Till:7"]}
        security:
          m2m:
            basic: {username: web, password: four}
    - event:
        eventType: shop.order.placed.v1
        delivery:
          type: Callback
          payload: DataRef
          callback: https://shop.example.com/events
          eventRetentionTime: 3d
          circuitBreakerOptOut: true
          retryableStatusCodes: [409, 503]
          redeliveriesPerSecond: 5
          enforceGetHttpRequestMethodForHealthCheck: true
        scopes: [large]
        trigger: *trigger
