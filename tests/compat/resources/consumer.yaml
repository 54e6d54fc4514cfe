---
apiVersion: gateway.windlass.dev/v1
kind: Consumer
metadata:
  annotations:
    windlass.dev/owner: Rover/e7aradiaj--shop--web/fenced-app
  creationTimestamp: "2026-12-30T06:42:00Z"
  generation: 1
  labels:
    windlass.dev/environment: e7aradiaj
    windlass.dev/owner: aaf24e0899af817b20530af2732f2207
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: shop--web--fenced-app--main
  namespace: e7aradiaj--shop--web
  resourceVersion: "1807"
  uid: 3030ec20-196c-456b-acf8-9b62b39d6731
spec:
  homeZone: main
  ipRestrictions:
    allow:
    - 127.0.0.2/31
    deny:
    - 127.0.0.3
  issuers:
  - keys:
    - algorithm: RS256
      publicKey: |
        -----BEGIN PUBLIC KEY-----
        MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA8PtlXU0anIAFiklQbP1+
        TCerDaeJrAhlaj1kvbo1qvxxtH2PL83JVvQBrYP9Xi3Ku0kC43zgEt+qugbCQnWB
        3Qld4YiBKnfDkUR3GCHTKJVLxSEWuE/qwv69nOozq5gKTyRZpQ32IuC8GDw3nlh6
        ha5yWmLPbL26P/x7KKjejSAB82zwsyxTGDNyK+ZxJwkQD+Nf6AlS03UTf/lFoh6s
        s5qKRryqORgGTlJ5pAsoFglwDXExju6WeMUyFMbnZZ6IzOmrFbXlQYIQb9GsBFGm
        TZ58AusLuYIwtGgohML6dXmGE2lpLGK6XMrCU8DZIKxgl9UDrBg4yYRPCpkxtNV3
        mQIDAQAB
        -----END PUBLIC KEY-----
    zone: main
  name: shop--web--fenced-app
---
apiVersion: gateway.windlass.dev/v1
kind: Consumer
metadata:
  annotations:
    windlass.dev/owner: Rover/eq3fgqqq3--shop--web/storefront
  creationTimestamp: "2026-12-30T06:33:27Z"
  generation: 2
  labels:
    windlass.dev/environment: eq3fgqqq3
    windlass.dev/owner: 88cf368ca86e29ba73c184874c4d2d6b
    windlass.dev/team: shop--web
    windlass.dev/zone: main
  name: shop--web--storefront--main
  namespace: eq3fgqqq3--shop--web
  resourceVersion: "7042"
  uid: d824fb08-bb1d-4f7d-a79d-290d9911602b
spec:
  homeZone: main
  issuers:
  - keys:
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
    zone: main
  name: shop--web--storefront
