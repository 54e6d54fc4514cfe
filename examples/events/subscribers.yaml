# The dashboard opens a stream, and gets the orders of 100 and more.
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: dashboard
  namespace: dev--shop--web
spec:
  zone: local
  subscriptions:
    - event:
        eventType: shop.order.placed.v1
        delivery:
          type: ServerSentEvent
        trigger:
          selectionFilter:
            expression:
              ge: {field: $.total, value: 100}
---
# The ticker is called back with every order.
apiVersion: rover.windlass.dev/v1
kind: Rover
metadata:
  name: ticker
  namespace: dev--shop--web
spec:
  zone: local
  subscriptions:
    - event:
        eventType: shop.order.placed.v1
        delivery:
          type: Callback
          callback: ${WINDLASS_ECHO_URL}/orders
          redeliveriesPerSecond: 20
