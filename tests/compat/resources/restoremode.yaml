---
apiVersion: admin.windlass.dev/v1
kind: RestoreMode
metadata:
  creationTimestamp: "2026-12-30T06:27:08Z"
  generation: 4
  name: windlass
  resourceVersion: "617"
  uid: cdfc2e04-6bcf-4435-9a09-51b4f0e16220
spec:
  accept: e3074097fb7a5e34d645daf316daf772
  acceptedBy: admin
  comparison: 3
status:
  claimedGeneration: 4
  difference:
  - action: revoke
    reason: it ended at 2026-12-30T06:26:59Z (withdrawn), and is denied in your name;
      --regrant lets it back
    subject: Approval enheuiuid--shop--orders/shop--web--gone--shop-orders-v1
  - action: revoke
    reason: Deny by bob@example.com at 2026-12-30T06:26:57Z
    subject: Approval enheuiuid--shop--orders/shop--web--late--shop-orders-v1
  - action: revoke
    reason: revoked by cleo@example.com at 2026-12-30T06:26:57Z
    subject: Rover enheuiuid--shop--web/leaked
  - action: create
    reason: for Rover/enheuiuid--shop--web/gone
    subject: client shop--web--gone in Keycloak of enheuiuid/main
  - action: create
    reason: for Rover/enheuiuid--shop--web/gone
    subject: consumer enheuiuid:main:shop--web--gone in Kong of enheuiuid/main
  - action: create
    reason: for Rover/enheuiuid--shop--web/gone
    subject: key enheuiuid:main:shop--web--gone for enheuiuid:main:shop--web--gone
      in Kong of enheuiuid/main
  digest: e3074097fb7a5e34d645daf316daf772
  endedAt: "2026-12-30T06:27:13Z"
  notes:
  - Clusters, CodeInstances and ConfigBundles are not compared. Pause those that should
    wait.
  observedGeneration: 4
