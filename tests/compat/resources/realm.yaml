---
apiVersion: identity.windlass.dev/v1
kind: Realm
metadata:
  annotations:
    windlass.dev/owner: Zone/edgvinl4a/main
  creationTimestamp: "2026-12-30T06:34:39Z"
  generation: 1
  labels:
    windlass.dev/environment: edgvinl4a
    windlass.dev/owner: f20369f89351119c0bbb436c8e84a832
  name: main
  namespace: edgvinl4a--main
  resourceVersion: "8077"
  uid: e928e34a-d512-4204-9d3f-66c87d4ed580
spec:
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
  name: edgvinl4a
  secretRotation: true
  takenOver: true
---
apiVersion: identity.windlass.dev/v1
kind: Realm
metadata:
  annotations:
    windlass.dev/owner: Zone/eq3fgqqq3/main
  creationTimestamp: "2026-12-30T06:33:19Z"
  generation: 2
  labels:
    windlass.dev/environment: eq3fgqqq3
    windlass.dev/owner: 0c164e74aa04c0c6f041aaff54a3a3b3
  name: main
  namespace: eq3fgqqq3--main
  resourceVersion: "7041"
  uid: c134342b-d31a-4bac-ba6c-2ebecbd9a381
spec:
  issuerUrl: http://127.0.0.1:33307/auth/realms/eq3fgqqq3
  keys:
  - algorithm: RS256
    publicKey: |
      -----BEGIN PUBLIC KEY-----
      MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAz3T40P+21+c+pUxDFNgq
      JL8UhJUqjDFzw2ApwtRkFuhwoyEtFlR5kzOyoVHNJnZhd66nQvBADArRQLw2DqFo
      JWG+/8a/qvxI06ydfoS95BaPjsb8/HRDrKiDFN7+M/i5oiY5MZqsuuyu/J2CUZ1D
      m7T5U3xp0WWBVfSg31OswajIwMmFGfaixzlxtJ+zH84Uo8PufoHnrmPD0gDsKotR
      ICSyeLmBWi1xJ0TBvIZOit94yskx4xNQ6ofAwrNUNtyUIUWmGs7smTkIvnO9U69d
      Mn1m8Wtycg0LcESvB6BzasSMd0BH8SZDi/PqIEPmRrzgTyFGhAqGZZkwKH7D8aU2
      1wIDAQAB
      -----END PUBLIC KEY-----
    suffix: '#bfbaad6b'
  - algorithm: RS256
    publicKey: |
      -----BEGIN PUBLIC KEY-----
      MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA26tUiWnCiiisWSUS2gY2
      ELMZuo7Jd4kRRYKttkZognvMr8HztepYWSTMxRuRvasd9rvPBm2k4kV9NvzU1PUt
      b500oleTTUt2216sgbPuMEu7JnJ0I4TI0SHVwkdpP17/6oenIZcZF6/rKASDuiWM
      iUmhsRI5OYUJO7Acy2XKqAfgVDg4JzrsgByace3x9uzXKxyUQU/F5cbjLd7X2cuN
      sItAlOBIO9Et9yNpbo02l11wGs2VADvOI+giiNILE1YqxSR9TEE8bwEJpl5Nh8mL
      gSqbEMOeyIgMuuk+BIfRZnLG1N+nax7GovYlzmxff7nmm8n40+aVS6nr0PxUMtiP
      LQIDAQAB
      -----END PUBLIC KEY-----
  name: eq3fgqqq3
