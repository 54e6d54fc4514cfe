---
apiVersion: rover.windlass.dev/v1
kind: EventSpecification
metadata:
  creationTimestamp: "2026-12-30T06:29:59Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: e5jqvsb4w
  name: shop-order-shipped-v1
  namespace: e5jqvsb4w--shop--orders
  resourceVersion: "3002"
  uid: 5e40b403-83ec-4223-bd0c-45ebbff03caa
spec:
  category: other
  description: </pre></textarea><img id=planted src=x onerror="document.title='planted'"><script>document.title='planted'</script>
  specification: 'title: "</pre></textarea><img id=planted src=x onerror=\"document.title=''planted''\"><script>document.title=''planted''</script>"'
  type: shop.order.shipped.v1
  version: 1.0.0
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:30:00Z"
    message: shop.order.shipped.v1 belongs to team shop--orders
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:30:00Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
