# Every key that has an effect. resource.yaml is what it means.
apiVersion: tcp.ei.telekom.de/v1
kind: Rover
metadata: {name: shop, namespace: dev--shop--web}
spec:
  zone: main
  clientSecret: "0123"
  externalIds: [{scheme: cmdb, id: app-7}]
  icto: icto-12
  psiid: PSI-123456
  failoverEnabled: true
  ipRestrictions: {allow: [192.0.2.0/24], deny: [192.0.2.7]}
  authentication:
    m2m: {clientAuthMethod: body}
  exposures:
    - basePath: /shop/cart/v1
      upstream: https://cart.example.com
      visibility: WORLD
      approval: FOUREYES
      trustedTeams: [{team: shop--orders}]
      security:
        basicAuth: {username: gate, password: "open #1"}
      rateLimit:
        provider: {second: 10, minute: 100, hour: 1000, faultTolerant: false, hideClientHeaders: true}
        consumerDefault: {second: 1, minute: 10, hour: 100}
        consumers: [{id: shop--orders--till, second: 2, minute: 20, hour: 200}]
      failover: {zones: [spare]}
      circuitBreaker: {enabled: true}
      removeHeaders: [X-Debug]
      addHeaders: ["X-Shop:web"]
    - type: api
      basePath: /shop/search/v2
      loadBalancing:
        strategy: LEAST_CONNECTIONS
        servers:
          - {upstream: "https://a.example.com", weight: 30}
          - {upstream: "https://b.example.com", weight: 70}
      security:
        type: oauth2
        scopes: [read]
        tokenEndpoint: https://login.example.com/token
        grantType: PASSWORD
        tokenRequest: header
        clientId: search
        clientSecret: secret/search/secret
        clientKey: secret/search/key
        refreshToken: secret/search/refresh
        username: robot
        password: secret/search/password
    - eventType: shop.cart.filled.v1
      visibility: zone
      approval: auto
      trustedTeams: [{team: shop--orders}]
      additionalPublisherIds: [shop--web--kiosk]
      scopes:
        - name: large
          trigger: &trigger {responseFilter: [total.amount], responseFilterMode: EXCLUDE, selectionFilter: {subject: "7"}, advancedSelectionFilter: {or: [{gt: {field: $.total, value: 9.5}}, {in: {field: $.day, value: ["2031-01-02", 3, true, null]}}]}}
  subscriptions:
    - basePath: /shop/stock/v1
      organization: partner
      security:
        oauth2: {scopes: [read, write], clientId: web, clientSecret: one, clientKey: two, refreshToken: three}
    - basePath: /shop/orders/v1
      failover: {enabled: false}
      removeHeaders: [X-Trace]
      addHeaders: ["X-Till:7"]
      security: {username: web, password: four}
    - type: event
      eventType: shop.order.placed.v1
      deliveryType: call-back
      payloadType: data-ref
      callback: https://shop.example.com/events
      eventRetentionTime: 3d
      circuitBreakerOptOut: true
      retryableStatusCodes: [409, 503]
      redeliveriesPerSecond: 5
      enforceGetHttpRequestMethodForHealthCheck: true
      scopes: [large]
      trigger: *trigger
