_format_version: "3.0"
services:
  - name: Billing API
    host: billing.pool
    port: 80
    path: /api
    tags: [billing]
    plugins:
      - {name: key-auth}
      - {name: acl, config: {allow: [payers]}}
      - {name: cors}
      - {name: request-transformer, config: {remove: {headers: [x-debug]}, add: {headers: ["authorization:Basic hush-upstream"]}}}
    routes:
      - name: invoices
        paths: [/invoices]
        strip_path: false
        plugins:
          - {name: rate-limiting, config: {minute: 60}}
      - {name: refunds, paths: [/refunds/v2], methods: [GET]}
  - name: stock
    url: https://stock.example.com
    routes:
      - name: stock
        paths: [/stock/v3/]
        plugins:
          - {name: acl, config: {deny: [payers]}}
consumers:
  - username: till
    tags: [billing]
    acls: [{group: payers}]
    keyauth_credentials: [{key: hush-till}]
    plugins:
      - {name: ip-restriction, config: {allow: [192.0.2.0/24]}}
  - username: Till
    tags: [billing]
  - username: shut-out
    acls: [{group: payers}]
    plugins: [{name: request-termination}]
plugins:
  - {name: rate-limiting, route: invoices, consumer: till, config: {minute: 600}}
upstreams:
  - name: billing.pool
    targets:
      - {target: "a.example.com:8080", weight: 300}
      - {target: b.example.com}
      - {target: "off.example.com:80", weight: 0}
