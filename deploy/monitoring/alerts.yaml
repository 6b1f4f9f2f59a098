# Each alert has an entry under its name in docs/runbook.md, and a test in alerts.test.yaml.
# A count of refused requests is used only where no caller can earn that refusal from a sound cluster.
groups:
  - name: waystone
    rules:
      - alert: WaystoneNoGateway
        expr: absent(waystone_ready{job="waystone-gateway"} == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No gateway is ready, so nobody can log in or rejoin"
          runbook: docs/runbook.md#waystonenogateway
      - alert: WaystoneNoZones
        expr: absent(waystone_capacity)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No zone can be found"
          runbook: docs/runbook.md#waystonenozones
      - alert: WaystoneWorldDown
        expr: |
          (max by (world) (max_over_time(waystone_capacity[1d])) unless on (world) waystone_capacity)
            and on () waystone_capacity
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.world }} has no zone, so nobody can play there"
          runbook: docs/runbook.md#waystoneworlddown
      - alert: WaystoneLandDown
        expr: |
          (max by (world, land) (max_over_time(waystone_permanent_layers[1d])) unless on (world, land) waystone_capacity)
            and on (world) waystone_capacity
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.land }} in {{ $labels.world }} has no zone"
          runbook: docs/runbook.md#waystonelanddown
      - alert: WaystoneDatabaseDown
        expr: count(waystone_store_up{store="database"} == 0) / count(waystone_store_up{store="database"}) >= 0.5
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Half or more of the servers cannot use PostgreSQL"
          runbook: docs/runbook.md#waystonedatabasedown
      - alert: WaystoneLiveStoreDown
        expr: count(waystone_store_up{store="live"} == 0) / count(waystone_store_up{store="live"}) >= 0.5
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "Half or more of the zones cannot use Redis"
          runbook: docs/runbook.md#waystonelivestoredown
      - alert: WaystoneDirectoryDown
        expr: count(waystone_store_up{store="directory"} == 0) / count(waystone_store_up{store="directory"}) >= 0.5
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "Half or more of the servers cannot use Consul"
          runbook: docs/runbook.md#waystonedirectorydown
      - alert: WaystoneTargetDown
        expr: up{job=~"waystone-(zone|gateway)"} == 0
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} is listed and cannot be scraped"
          runbook: docs/runbook.md#waystonetargetdown
      - alert: WaystoneNotReady
        expr: waystone_ready == 0
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} runs and is not ready"
          runbook: docs/runbook.md#waystonenotready
      - alert: WaystoneContentDiffers
        expr: max by (world) (waystone_content_mismatches) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "The zones of {{ $labels.world }} have different content"
          runbook: docs/runbook.md#waystonecontentdiffers
      - alert: WaystoneSavesStuck
        expr: waystone_save_lag_seconds > 15
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.zone }} cannot save, and its players play on unsaved"
          runbook: docs/runbook.md#waystonesavesstuck
      - alert: WaystoneWritesFailing
        expr: |
          sum by (world, land) (rate(waystone_writes_total{kind!="checkpoint",outcome="failed"}[2m]))
            / sum by (world, land) (rate(waystone_writes_total{kind!="checkpoint"}[2m])) > 0.05
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "Over 5% of the SQL writes of {{ $labels.land }} in {{ $labels.world }} fail"
          runbook: docs/runbook.md#waystonewritesfailing
      - alert: WaystoneCheckpointsFailing
        expr: |
          sum by (world, land) (rate(waystone_writes_total{kind="checkpoint",outcome="failed"}[2m])) > 0.1
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.land }} in {{ $labels.world }} cannot write to Redis"
          runbook: docs/runbook.md#waystonecheckpointsfailing
      - alert: WaystoneBodiesFenced
        expr: increase(waystone_fenced_total[10m]) > 5
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.zone }} lost players to other zones while it still ran"
          runbook: docs/runbook.md#waystonebodiesfenced
      - alert: WaystoneTripsFailing
        expr: |
          sum by (world, land) (
            rate(waystone_handoffs_total{outcome="cannot_save"}[5m])
            or (
              rate(waystone_handoffs_total{outcome="land_down"}[5m])
              # Players can use up the standbys, and a land that is made on demand is then down.
              unless on (world) (max_over_time(waystone_standbys[1d]) unless on (world) waystone_standbys)
            )
          ) / sum by (world, land) (rate(waystone_handoffs_total[5m])) > 0.05
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Over 5% of the trips out of {{ $labels.land }} in {{ $labels.world }} find the way shut"
          runbook: docs/runbook.md#waystonetripsfailing
      - alert: WaystoneLoginsFailing
        expr: |
          sum(rate(waystone_gateway_request_duration_seconds_count{outcome="database_down"}[5m]))
            / sum(rate(waystone_gateway_request_duration_seconds_count[5m])) > 0.05
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Over 5% of calls to the gateways fail for want of the database"
          runbook: docs/runbook.md#waystoneloginsfailing
      - alert: WaystoneTicksSlow
        expr: |
          1 - sum by (world, land, zone) (rate(waystone_tick_duration_seconds_bucket{le="0.05"}[2m]))
            / sum by (world, land, zone) (rate(waystone_tick_duration_seconds_count[2m])) > 0.05
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Over 5% of the ticks of {{ $labels.zone }} overrun"
          runbook: docs/runbook.md#waystoneticksslow
      - alert: WaystonePacketsDropped
        expr: sum by (world, land, zone) (rate(waystone_drops_total{reason!="congestion"}[2m])) > 20
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.zone }} drops packets at its own socket"
          runbook: docs/runbook.md#waystonepacketsdropped
      - alert: WaystoneLandNearlyFull
        expr: sum by (world, land) (waystone_players) / sum by (world, land) (waystone_capacity) > 0.9
        for: 3m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.land }} in {{ $labels.world }} is over 90% full"
          runbook: docs/runbook.md#waystonelandnearlyfull
      - alert: WaystoneNoStandby
        expr: max by (world) (max_over_time(waystone_standbys[1d])) unless on (world) waystone_standbys
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.world }} has no standby free, so lands that are made on demand cannot open"
          runbook: docs/runbook.md#waystonenostandby
      - alert: WaystoneReleasesDiffer
        expr: count(count by (version) (waystone_build_info)) > 1
        for: 2h
        labels: {severity: ticket}
        annotations:
          summary: "Servers of different releases have run together for two hours"
          runbook: docs/runbook.md#waystonereleasesdiffer
      - alert: WaystoneLongMaintenance
        expr: max(waystone_maintenance) == 1
        for: 2h
        labels: {severity: ticket}
        annotations:
          summary: "Logins have been refused for maintenance for two hours"
          runbook: docs/runbook.md#waystonelongmaintenance
