# An administrator applies this. Each Team gets the namespace dev--<group>--<team>.
apiVersion: organization.windlass.dev/v1
kind: Group
metadata:
  name: shop
  namespace: dev
spec:
  displayName: Shop
  description: Everything that customers see.
---
apiVersion: organization.windlass.dev/v1
kind: Team
metadata:
  name: shop--orders
  namespace: dev
spec:
  group: shop
  name: orders
  email: orders@example.com
  members:
    - {name: Ann, email: ann@example.com}
    - {name: Bob, email: bob@example.com}
---
apiVersion: organization.windlass.dev/v1
kind: Team
metadata:
  name: shop--web
  namespace: dev
spec:
  group: shop
  name: web
  email: web@example.com
  members:
    - {name: Cleo, email: cleo@example.com}
