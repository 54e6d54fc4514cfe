# A small Control Plane, in the shapes that its controllers store.
---
apiVersion: admin.cp.ei.telekom.de/v1
kind: Environment
metadata:
  name: prod
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
spec: {}
---
apiVersion: v1
kind: Secret
metadata:
  name: secrets
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
stringData:
  zones: '{"main/admin/identityProvider/password": "hush-keycloak"}'
---
apiVersion: admin.cp.ei.telekom.de/v1
kind: Zone
metadata:
  name: main
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  visibility: Enterprise
  identityProvider:
    url: https://login.example.com
    admin: {clientId: admin-cli, userName: keycloak-admin, password: "$<prod:::zones/main/admin/identityProvider/password:41>"}
    secretRotation: {enabled: true, gracePeriod: 168h, expirationPeriod: 8760h, notificationThresholds: [{before: 24h}]}
  gateway:
    admin: {url: "https://kong.example.com"}
    presets:
      - {name: public, default: true, urls: [{scheme: https, hostname: api.example.com, basePath: /, hidden: false}]}
  managedRoutes:
    routes: [{name: rover, path: /rover/api, url: "https://rover.example.com", type: TeamAPI}]
---
apiVersion: organization.cp.ei.telekom.de/v1
kind: Group
metadata:
  name: shop
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
spec: {displayName: Shop, description: The shop}
---
apiVersion: organization.cp.ei.telekom.de/v1
kind: Team
metadata:
  name: shop--orders
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  group: shop
  name: orders
  email: orders@example.com
  members: [{name: ann, email: ann@example.com}]
  secret: $<prod:shop--orders::clientSecret:7>
  teamToken: $<prod:shop--orders::teamToken:7>
---
apiVersion: organization.cp.ei.telekom.de/v1
kind: Team
metadata:
  name: shop--web
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  group: shop
  name: web
  email: web@example.com
  members: [{name: cleo, email: cleo@example.com}]
  secret: $<prod:shop--web::clientSecret:7>
  teamToken: $<prod:shop--web::teamToken:7>
---
apiVersion: organization.cp.ei.telekom.de/v1
kind: Team
metadata:
  name: shop--ads
  namespace: prod
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  group: shop
  name: ads
  email: ads@example.com
  members: [{name: dora, email: dora@example.com}]
  secret: $<prod:shop--ads::clientSecret:7>
  teamToken: $<prod:shop--ads::teamToken:7>
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: ApiSpecification
metadata:
  name: shop-orders-v1
  namespace: prod--shop--orders
  labels: {cp.ei.telekom.de/environment: prod}
spec: {specification: prod--shop--orders--0198c5d2, basepath: /shop/orders/v1, version: 1.4.0, category: other, hash: 3q2+7w==, xvendor: false, scopes: [read, write]}
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: Rover
metadata:
  name: orders
  namespace: prod--shop--orders
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  zone: main
  clientSecret: $<prod:shop--orders:orders:clientSecret:9>
  exposures:
    - api:
        basePath: /shop/orders/v1
        upstreams: [{url: "https://orders.example.com/orders", weight: 1}]
        visibility: Enterprise
        approval: {strategy: Simple}
    - event: {eventType: shop.orders.placed.v1, visibility: Enterprise, approval: {strategy: Simple}}
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: Rover
metadata:
  name: storefront
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  zone: main
  clientSecret: $<prod:shop--web:storefront:clientSecret:9>
  subscriptions:
    - api: {basePath: /shop/orders/v1, security: {m2m: {scopes: [read, write]}}}
    - event: {eventType: shop.orders.placed.v1, delivery: {type: ServerSentEvent, payload: Data}}
---
apiVersion: application.cp.ei.telekom.de/v1
kind: Application
metadata:
  name: storefront
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  needsClient: true
  secret: $<prod:shop--web:storefront:clientSecret:12>
  rotatedSecret: $<prod:shop--web:storefront:rotatedClientSecret:12>
status: {currentExpiresAt: "2090-06-01T00:00:00Z", rotatedExpiresAt: "2090-01-08T00:00:00Z"}
---
apiVersion: v1
kind: Secret
metadata:
  name: storefront
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
data: {clientSecret: aHVzaC1zdG9yZWZyb250, rotatedClientSecret: aHVzaC1iZWZvcmU=}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: Approval
metadata:
  name: apisubscription--storefront--shop-orders-v1
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: ApiSubscription, name: storefront--shop-orders-v1}
  requester: {teamName: shop--web, teamEmail: web@example.com, applicationRef: {name: storefront}, properties: {basePath: /shop/orders/v1, scopes: [read]}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Granted
  decisions:
    - {name: Ann, email: ann@example.com, timestamp: "2025-03-01T09:00:00Z", resultingState: Granted, comment: for the shop window}
status: {lastState: Granted, expiresAt: "2090-03-01T09:00:00Z"}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: ApprovalRequest
metadata:
  name: storefront--shop-orders-v1--5d8f7c
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: ApiSubscription, name: storefront--shop-orders-v1}
  requester: {teamName: shop--web, teamEmail: web@example.com, applicationRef: {name: storefront}, properties: {basePath: /shop/orders/v1, scopes: [write, read]}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Pending
  decisions: []
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: Rover
metadata:
  name: kiosk
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  zone: main
  clientSecret: $<prod:shop--web:kiosk:clientSecret:9>
  subscriptions: [{api: {basePath: /shop/orders/v1}}]
---
apiVersion: v1
kind: Secret
metadata:
  name: kiosk
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
data: {clientSecret: aHVzaC1raW9zaw==}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: Approval
metadata:
  name: apisubscription--kiosk--shop-orders-v1
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: ApiSubscription, name: kiosk--shop-orders-v1}
  requester: {teamName: shop--web, teamEmail: web@example.com, applicationRef: {name: kiosk}, properties: {basePath: /shop/orders/v1}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Expired
  decisions:
    - {name: Ann, email: ann@example.com, timestamp: "2025-01-01T09:00:00Z", resultingState: Granted}
    - {name: System, timestamp: "2025-12-27T09:00:00Z", resultingState: Expired}
status: {lastState: Expired, expiresAt: "2025-12-27T09:00:00Z"}
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: Rover
metadata:
  name: scraper
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  zone: main
  clientSecret: $<prod:shop--web:scraper:clientSecret:9>
  subscriptions: [{api: {basePath: /shop/orders/v1}}]
---
apiVersion: v1
kind: Secret
metadata:
  name: scraper
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
data: {clientSecret: aHVzaC1zY3JhcGVy}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: ApprovalRequest
metadata:
  name: scraper--shop-orders-v1--5d8f7c
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: ApiSubscription, name: scraper--shop-orders-v1}
  requester: {teamName: shop--web, teamEmail: web@example.com, applicationRef: {name: scraper}, properties: {basePath: /shop/orders/v1}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Rejected
  decisions:
    - {name: Ann, email: ann@example.com, timestamp: "2025-04-01T09:00:00Z", resultingState: Rejected}
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: Rover
metadata:
  name: banner
  namespace: prod--shop--ads
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  zone: main
  clientSecret: $<prod:shop--ads:banner:clientSecret:9>
  subscriptions:
    - api: {basePath: /shop/orders/v1}
    - event: {eventType: shop.orders.placed.v1, delivery: {type: ServerSentEvent, payload: Data}}
---
apiVersion: v1
kind: Secret
metadata:
  name: banner
  namespace: prod--shop--ads
  labels: {cp.ei.telekom.de/environment: prod}
data: {clientSecret: aHVzaC1iYW5uZXI=}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: Approval
metadata:
  name: apisubscription--banner--shop-orders-v1
  namespace: prod--shop--ads
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: ApiSubscription, name: banner--shop-orders-v1}
  requester: {teamName: shop--ads, teamEmail: ads@example.com, applicationRef: {name: banner}, properties: {basePath: /shop/orders/v1}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Suspended
  decisions:
    - {name: Ann, email: ann@example.com, timestamp: "2025-03-01T09:00:00Z", resultingState: Granted}
    - {name: Bob, email: bob@example.com, timestamp: "2025-05-01T09:00:00Z", resultingState: Suspended, comment: too many calls}
status: {lastState: Suspended, expiresAt: "2090-03-01T09:00:00Z"}
---
apiVersion: v1
kind: Secret
metadata:
  name: orders
  namespace: prod--shop--orders
  labels: {cp.ei.telekom.de/environment: prod}
data: {clientSecret: aHVzaC1vcmRlcnM=}
---
apiVersion: event.cp.ei.telekom.de/v1
kind: EventConfig
metadata:
  name: prod
  namespace: prod--main
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  zone: {name: main, namespace: prod}
  local:
    admin: {url: "https://quasar.example.com/", client: {clientId: horizon-quasar, clientSecret: "$<prod:::zones/main/event/admin/clientSecret:3>"}}
    publishEventUrl: https://starlight.example.com/v1/events
    serverSendEventUrl: https://pulsar.example.com/v1/events
  mesh: {fullMesh: false, zoneNames: [edge], client: {clientId: eventstore}}
---
apiVersion: rover.cp.ei.telekom.de/v1
kind: EventSpecification
metadata:
  name: shop-orders-placed-v1
  namespace: prod--shop--orders
  labels: {cp.ei.telekom.de/environment: prod}
spec: {type: shop.orders.placed.v1, version: 1.0.0, description: An order was placed, category: other, specification: prod--shop--orders--0198c5d3}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: Approval
metadata:
  name: eventsubscription--storefront--shop-orders-placed-v1
  namespace: prod--shop--web
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: EventSubscription, name: storefront--shop-orders-placed-v1}
  requester: {teamName: shop--web, teamEmail: web@example.com, applicationRef: {name: storefront}, properties: {eventType: shop.orders.placed.v1, scopes: null}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Granted
  decisions:
    - {name: Ann, email: ann@example.com, timestamp: "2025-06-01T09:00:00Z", resultingState: Granted}
status: {lastState: Granted, expiresAt: "2090-05-01T09:00:00Z"}
---
apiVersion: approval.cp.ei.telekom.de/v1
kind: Approval
metadata:
  name: eventsubscription--banner--shop-orders-placed-v1
  namespace: prod--shop--ads
  labels: {cp.ei.telekom.de/environment: prod}
spec:
  action: subscribe
  target: {kind: EventSubscription, name: banner--shop-orders-placed-v1}
  requester: {teamName: shop--ads, teamEmail: ads@example.com, applicationRef: {name: banner}, properties: {eventType: shop.orders.placed.v1, scopes: null}}
  decider: {teamName: shop--orders, teamEmail: orders@example.com, applicationRef: {name: orders}}
  strategy: Simple
  state: Suspended
  decisions:
    - {name: Ann, email: ann@example.com, timestamp: "2025-06-01T09:00:00Z", resultingState: Granted}
    - {name: Bob, email: bob@example.com, timestamp: "2025-07-01T09:00:00Z", resultingState: Suspended}
status: {lastState: Suspended, expiresAt: "2090-05-01T09:00:00Z"}
