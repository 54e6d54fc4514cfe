---
apiVersion: event.windlass.dev/v1
kind: EventType
metadata:
  annotations:
    windlass.dev/owner: EventSpecification/e5jqvsb4w--shop--orders/shop-order-shipped-v1
  creationTimestamp: "2026-12-30T06:30:00Z"
  generation: 1
  labels:
    windlass.dev/environment: e5jqvsb4w
    windlass.dev/owner: 7ecfbf717641c8c1c5a8546494ac81e7
  name: shop.order.shipped.v1
  namespace: e5jqvsb4w
  resourceVersion: "3000"
  uid: 5d6a309f-3bcd-4c78-bade-956cae13253e
spec:
  category: other
  description: </pre></textarea><img id=planted src=x onerror="document.title='planted'"><script>document.title='planted'</script>
  jsonSchema: '{"title":"\u003c/pre\u003e\u003c/textarea\u003e\u003cimg id=planted
    src=x onerror=\"document.title=''planted''\"\u003e\u003cscript\u003edocument.title=''planted''\u003c/script\u003e"}'
  specification:
    name: shop-order-shipped-v1
    namespace: e5jqvsb4w--shop--orders
  team: shop--orders
  type: shop.order.shipped.v1
  version: 1.0.0
