groups:
  - name: teem
    rules:
      - alert: ZoneDown
        expr: max by (zone) (max_over_time(teem_zone_held[1h])) unless on (zone) teem_zone_held == 1
        for: 15s
        labels: {severity: critical}
        annotations: {summary: "No process runs {{ $labels.zone }}."}
      - alert: ZonePaused
        expr: teem_paused == 1
        for: 10s
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot renew its leases. See to PostgreSQL."}
      - alert: ProcessDown
        expr: up{job="teem"} == 0
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: NoStandby
        expr: count by (zone) (teem_zone_held) < 2
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Nothing stands by for {{ $labels.zone }}."}
      - alert: BusAway
        expr: teem_bus_connected == 0
        for: 30s
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} cannot reach NATS, so talk stays within it."}
      - alert: SavesSlow
        expr: histogram_quantile(0.99, rate(teem_save_seconds_bucket[5m])) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A crash of {{ $labels.instance }} could lose over a second."}
      - alert: HandoffsSlow
        expr: histogram_quantile(0.99, rate(teem_handoff_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Players wait at the portals of {{ $labels.instance }}."}
      - alert: TicksLate
        expr: rate(teem_tick_overruns_total[1m]) / rate(teem_ticks_total[1m]) > 0.05
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is overloaded."}
      - alert: Easing
        expr: teem_ease_level > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} has slowed its distant mobs' thinking."}
