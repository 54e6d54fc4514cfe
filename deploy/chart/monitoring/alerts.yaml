groups:
  - name: windlass
    rules:
      - alert: WindlassProcessDown
        expr: up{job="windlass-metrics"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} does not answer Prometheus."
      - alert: WindlassNoLeader
        expr: absent(leader_election_master_status{job="windlass-metrics"} == 1)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No operator leads, so no change is acted on, and no revocation.
      - alert: WindlassTemporalNotReady
        expr: windlass_temporal_ready == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Temporal is unreachable or not set up. The log of {{ $labels.pod }} says which, and what to run."
      - alert: WindlassBacklog
        expr: min_over_time(windlass_wakeups_waiting[15m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Objects have queued for half an hour. Check the workers, or add some and raise --concurrent-runs.
      - alert: WindlassObjectsStuck
        expr: sum by (kind, reason) (windlass_objects{reason=~"Error|Unreported"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of kind {{ $labels.kind }} stay {{ $labels.reason }}. Their Ready conditions and the workers' logs say why."
      - alert: WindlassActivityFailing
        expr: sum by (activity) (rate(windlass_activity_duration_seconds_count{mode="durable",outcome="failed"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.activity }} keeps failing. The Temporal UI shows the cause."
      - alert: WindlassOrphansHeld
        expr: max by (environment, zone) (windlass_held_orphans) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Zone {{ $labels.environment }}/{{ $labels.zone }} holds objects of {{ $value }} vanished Rovers, too many to remove unasked."
      - alert: WindlassAuditLogFailing
        expr: windlass_audit_failing == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The audit log is not being written. The log of {{ $labels.pod }} says why."
