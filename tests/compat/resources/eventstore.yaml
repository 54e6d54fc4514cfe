---
apiVersion: pubsub.windlass.dev/v1
kind: EventStore
metadata:
  annotations:
    windlass.dev/owner: EventConfig/edgvinl4a--main/edgvinl4a
  creationTimestamp: "2026-12-30T06:34:42Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: edgvinl4a
    windlass.dev/owner: 88d9e3f81fdd958bd4e7661c9b0884bc
    windlass.dev/zone: main
  name: main
  namespace: edgvinl4a--main
  resourceVersion: "8111"
  uid: 6e8717cd-c858-48a6-9cf5-01d26c0f9a0d
spec:
  allowedCallbacks:
  - 127.0.0.0/8
  broker:
    replicas: 1
    retention: 168h0m0s
    url: nats://127.0.0.1:21853
    zone: main
  environment: edgvinl4a
  gatewayUrl: http://127.0.0.1:33187/next
  installation: default
  issuerUrl: http://127.0.0.1:27436/realms/edgvinl4a
  keys:
  - algorithm: RS256
    publicKey: |
      -----BEGIN PUBLIC KEY-----
      MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA5E3KLSMvE0/9xNa933Pg
      VNSpE2cIMAy4acwJd7L1TNi0N24C+lEzueyFZUqC+8L0WGfBZXvwitBzTDTMZdyI
      mcWRuqAbVDfm+t85PMc2HRo5kzRPzseKrZMWPqAYJQRZkw1olDDeCLjv/Cj06n/o
      92ay0QEKmjuuJfgcWzcsw/LhAIwRRZNGR+5uXSfQXbPlglqUc+m0gMfUoGl/5vAS
      rabvWYlPl+bfA36m3ZiLjm9qieKpXTNE/Ej05I1zVOxyiPy+F4dMUy7SOiEoY5+X
      5TFUkxq7771OdCSKRMZDovP6Yrxv86PiMA6aPZ5z2HToK/UAbenEXZVcMNbawSxM
      cQIDAQAB
      -----END PUBLIC KEY-----
  meshZones:
  - edge
  reservedUrls:
  - http://127.0.0.1:27436
  - http://127.0.0.1:31077
  - http://127.0.0.1:39317
  - http://127.0.0.1:42447
  - http://127.0.0.1:45167
  routed: true
  service:
    publishUrl: http://127.0.0.1:26018
    redeliveryUrl: http://127.0.0.1:26018
    streamUrl: http://127.0.0.1:26018
  zone: main
---
apiVersion: pubsub.windlass.dev/v1
kind: EventStore
metadata:
  annotations:
    windlass.dev/owner: EventConfig/dev--local/dev
  creationTimestamp: "2026-12-30T06:20:34Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 5
  labels:
    windlass.dev/environment: dev
    windlass.dev/owner: 7e2e1c497d757ded353a451c0d406545
    windlass.dev/zone: local
  name: local
  namespace: dev--local
  resourceVersion: "1324"
  uid: 0e945ae3-cd5a-405d-947a-991e228b3bec
spec:
  allowedCallbacks:
  - 127.0.0.0/8
  - ::1
  - localhost
  broker:
    replicas: 1
    retention: 168h0m0s
    url: nats://127.0.0.1:21853
    zone: local
  environment: dev
  fullMesh: true
  gatewayUrl: http://127.0.0.1:22188
  installation: default
  issuerUrl: http://127.0.0.1:27436/realms/dev
  keys:
  - algorithm: RS256
    publicKey: |
      -----BEGIN PUBLIC KEY-----
      MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAtyuN22Xjc0noFioTi1cU
      ze7wcDJER07rWJoadr8BH8f+f+uWJZ8Owyj5E2t7h0fL2UsV2Na2CHWZkPVXRyhl
      yeZ7Z+qJrmHEU+g/HKlJCutFUC6or/0hfGZDRSOoQK0q6gaH3WUbL2dN0r9yaYad
      RaKH/0ZPMlPNw7Pdj5rl3Vw01GJolNSRTEDymDJR7dJcTqKN+v2VXGniCk2LHZh7
      z2wo4ZGC9Xl9J4ME7AgPPEMGFBOiQU8M3HQLlxXxK8VNk6n1jgld7p4pqQeZxUs8
      0XCOV1nTfnidYd2QbcG3NV9ONvUMV9h4bWzYT2mOEoWG6G0yph5S20PzzpmlzUGX
      FwIDAQAB
      -----END PUBLIC KEY-----
  reservedUrls:
  - http://127.0.0.1:27436
  - http://127.0.0.1:31077
  - http://127.0.0.1:34943
  routed: true
  service:
    publishUrl: http://127.0.0.1:26018
    redeliveryUrl: http://127.0.0.1:26018
    streamUrl: http://127.0.0.1:26018
  zone: local
