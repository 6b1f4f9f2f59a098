# promtool test rules alerts.test.yaml
# Each case starts with something that looks like the fault and must not fire, and then has the fault.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'waystone_ready{job="waystone-gateway",instance="a"}', values: 1x4 0x10}
      - {series: 'waystone_ready{job="waystone-gateway",instance="b"}', values: 0x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneNoGateway}
      - eval_time: 7m
        alertname: WaystoneNoGateway
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "No gateway is ready, so nobody can log in or rejoin"
              runbook: docs/runbook.md#waystonenogateway
  - interval: 1m
    input_series:
      - {series: 'waystone_capacity{world="Ember",land="Meadows",zone="z1"}', values: 1000x4 stale}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneNoZones}
      - eval_time: 7m
        alertname: WaystoneNoZones
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "No zone can be found"
              runbook: docs/runbook.md#waystonenozones
  - interval: 1m
    input_series:
      - {series: 'up{job="waystone-zone",instance="a"}', values: 0 0 1 1 0x10}
      - {series: 'up{job="other",instance="b"}', values: 0x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneTargetDown}
      - eval_time: 8m
        alertname: WaystoneTargetDown
        exp_alerts:
          - exp_labels: {severity: ticket, job: waystone-zone, instance: a}
            exp_annotations:
              summary: "a is listed and cannot be scraped"
              runbook: docs/runbook.md#waystonetargetdown
  - interval: 1m
    input_series:
      - {series: 'waystone_ready{job="waystone-zone",instance="a"}', values: 1 0 1 1 1 0x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneNotReady}
      - eval_time: 8m
        alertname: WaystoneNotReady
        exp_alerts:
          - exp_labels: {severity: ticket, job: waystone-zone, instance: a}
            exp_annotations:
              summary: "a runs and is not ready"
              runbook: docs/runbook.md#waystonenotready
  - interval: 1m
    input_series:
      - {series: 'waystone_save_lag_seconds{world="Ember",land="Meadows",zone="z1"}', values: 0 0 3 0 0 20+60x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneSavesStuck}
      - eval_time: 5m
        alertname: WaystoneSavesStuck
        exp_alerts:
          - exp_labels: {severity: page, world: Ember, land: Meadows, zone: z1}
            exp_annotations:
              summary: "z1 cannot save, and its players play on unsaved"
              runbook: docs/runbook.md#waystonesavesstuck
  - interval: 1m
    input_series:
      - {series: 'waystone_writes_total{world="Ember",land="Meadows",zone="z1",kind="save",outcome="ok"}', values: 0+100x15}
      - {series: 'waystone_writes_total{world="Ember",land="Meadows",zone="z1",kind="save",outcome="failed"}', values: 0+1x4 24+20x10}
      - {series: 'waystone_writes_total{world="Ember",land="Meadows",zone="z1",kind="checkpoint",outcome="failed"}', values: 0+60x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneWritesFailing}
      - eval_time: 10m
        alertname: WaystoneWritesFailing
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember, land: Meadows}
            exp_annotations:
              summary: "Over 5% of the SQL writes of Meadows in Ember fail"
              runbook: docs/runbook.md#waystonewritesfailing
  - interval: 1m
    input_series:
      - {series: 'waystone_writes_total{world="Ember",land="Meadows",zone="z1",kind="checkpoint",outcome="failed"}', values: 0+1x4 64+60x10}
      - {series: 'waystone_writes_total{world="Ember",land="Meadows",zone="z1",kind="save",outcome="failed"}', values: 0+60x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneCheckpointsFailing}
      - eval_time: 10m
        alertname: WaystoneCheckpointsFailing
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember, land: Meadows}
            exp_annotations:
              summary: "Meadows in Ember cannot write to Redis"
              runbook: docs/runbook.md#waystonecheckpointsfailing
  - interval: 1m
    input_series:
      - {series: 'waystone_fenced_total{world="Ember",land="Meadows",zone="z1"}', values: 0 0 1 1 1 40x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneBodiesFenced}
      - eval_time: 6m
        alertname: WaystoneBodiesFenced
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember, land: Meadows, zone: z1}
            exp_annotations:
              summary: "z1 lost players to other zones while it still ran"
              runbook: docs/runbook.md#waystonebodiesfenced
  - interval: 1m
    input_series:
      - {series: 'waystone_handoffs_total{world="Ember",land="Meadows",zone="z1",outcome="departed"}', values: 0+100x15}
      - {series: 'waystone_handoffs_total{world="Ember",land="Meadows",zone="z1",outcome="interrupted"}', values: 0+50x15}
      - {series: 'waystone_handoffs_total{world="Ember",land="Meadows",zone="z1",outcome="land_full"}', values: 0+50x15}
      - {series: 'waystone_handoffs_total{world="Ember",land="Meadows",zone="z1",outcome="cannot_save"}', values: 0x15}
      - {series: 'waystone_handoffs_total{world="Ember",land="Meadows",zone="z1",outcome="land_down"}', values: 0+1x4 104+100x10}
      - {series: 'waystone_standbys{world="Ember"}', values: 1x15}
      - {series: 'waystone_handoffs_total{world="Frost",land="Meadows",zone="z2",outcome="land_down"}', values: 0+100x15}
      - {series: 'waystone_standbys{world="Frost"}', values: 1 stale}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneTripsFailing}
      - eval_time: 10m
        alertname: WaystoneTripsFailing
        exp_alerts:
          - exp_labels: {severity: page, world: Ember, land: Meadows}
            exp_annotations:
              summary: "Over 5% of the trips out of Meadows in Ember find the way shut"
              runbook: docs/runbook.md#waystonetripsfailing
  - interval: 1m
    input_series:
      - {series: 'waystone_gateway_request_duration_seconds_count{outcome="ok"}', values: 0+100x15}
      - {series: 'waystone_gateway_request_duration_seconds_count{outcome="wrong_login"}', values: 0+50x15}
      - {series: 'waystone_gateway_request_duration_seconds_count{outcome="not_found"}', values: 0+50x15}
      - {series: 'waystone_gateway_request_duration_seconds_count{outcome="world_down"}', values: 0+50x15}
      - {series: 'waystone_gateway_request_duration_seconds_count{outcome="land_down"}', values: 0+50x15}
      - {series: 'waystone_gateway_request_duration_seconds_count{outcome="database_down"}', values: 0+1x4 104+100x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneLoginsFailing}
      - eval_time: 10m
        alertname: WaystoneLoginsFailing
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "Over 5% of calls to the gateways fail for want of the database"
              runbook: docs/runbook.md#waystoneloginsfailing
  - interval: 1m
    input_series:
      - {series: 'waystone_tick_duration_seconds_count{world="Ember",land="Meadows",zone="z1"}', values: 0+1200x15}
      - {series: 'waystone_tick_duration_seconds_bucket{world="Ember",land="Meadows",zone="z1",le="0.05"}', values: 0+1190x4 5560+800x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneTicksSlow}
      - eval_time: 10m
        alertname: WaystoneTicksSlow
        exp_alerts:
          - exp_labels: {severity: page, world: Ember, land: Meadows, zone: z1}
            exp_annotations:
              summary: "Over 5% of the ticks of z1 overrun"
              runbook: docs/runbook.md#waystoneticksslow
  - interval: 1m
    input_series:
      - {series: 'waystone_drops_total{world="Ember",land="Meadows",zone="z1",reason="receive_buffer"}', values: 0x4 6000+6000x10}
      - {series: 'waystone_drops_total{world="Ember",land="Meadows",zone="z1",reason="congestion"}', values: 0+6000x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystonePacketsDropped}
      - eval_time: 10m
        alertname: WaystonePacketsDropped
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember, land: Meadows, zone: z1}
            exp_annotations:
              summary: "z1 drops packets at its own socket"
              runbook: docs/runbook.md#waystonepacketsdropped
  - interval: 1m
    input_series:
      - {series: 'waystone_players{world="Ember",land="Meadows",zone="z1"}', values: 1000x15}
      - {series: 'waystone_players{world="Ember",land="Meadows",zone="z2"}', values: 100x4 900x10}
      - {series: 'waystone_capacity{world="Ember",land="Meadows",zone="z1"}', values: 1000x15}
      - {series: 'waystone_capacity{world="Ember",land="Meadows",zone="z2"}', values: 1000x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneLandNearlyFull}
      - eval_time: 10m
        alertname: WaystoneLandNearlyFull
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember, land: Meadows}
            exp_annotations:
              summary: "Meadows in Ember is over 90% full"
              runbook: docs/runbook.md#waystonelandnearlyfull
  - interval: 1m
    input_series:
      - {series: 'waystone_standbys{world="Ember",instance="a"}', values: 1 1 stale 1 1 stale}
      - {series: 'waystone_standbys{world="Frost",instance="b"}', values: 1x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneNoStandby}
      - eval_time: 11m
        alertname: WaystoneNoStandby
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember}
            exp_annotations:
              summary: "Ember has no standby free, so lands that are made on demand cannot open"
              runbook: docs/runbook.md#waystonenostandby
  - interval: 1m
    input_series:
      - {series: 'waystone_capacity{world="Ember",land="Meadows",zone="z1"}', values: 1000 stale}
      - {series: 'waystone_capacity{world="Ember",land="Ashlands",zone="z2"}', values: 1000x4 stale}
      - {series: 'waystone_capacity{world="Frost",land="Meadows",zone="z3"}', values: 1000x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneWorldDown}
      - eval_time: 10m
        alertname: WaystoneWorldDown
        exp_alerts:
          - exp_labels: {severity: page, world: Ember}
            exp_annotations:
              summary: "Ember has no zone, so nobody can play there"
              runbook: docs/runbook.md#waystoneworlddown
  - interval: 1m
    input_series:
      - {series: 'waystone_capacity{world="Ember",land="Meadows",zone="z1"}', values: 1000x15}
      - {series: 'waystone_permanent_layers{world="Ember",land="Meadows"}', values: 1x15}
      - {series: 'waystone_capacity{world="Ember",land="Mire",zone="z2"}', values: 1000 stale}
      - {series: 'waystone_capacity{world="Ember",land="Ashlands",zone="z3"}', values: 1000x4 stale}
      - {series: 'waystone_permanent_layers{world="Ember",land="Ashlands"}', values: 1x4 stale}
      - {series: 'waystone_capacity{world="Frost",land="Meadows",zone="z4"}', values: 1000 stale}
      - {series: 'waystone_permanent_layers{world="Frost",land="Meadows"}', values: 1 stale}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneLandDown}
      - eval_time: 10m
        alertname: WaystoneLandDown
        exp_alerts:
          - exp_labels: {severity: page, world: Ember, land: Ashlands}
            exp_annotations:
              summary: "Ashlands in Ember has no zone"
              runbook: docs/runbook.md#waystonelanddown
  - interval: 1m
    input_series:
      - {series: 'waystone_store_up{store="database",instance="a"}', values: 0x15}
      - {series: 'waystone_store_up{store="database",instance="b"}', values: 1x4 0x10}
      - {series: 'waystone_store_up{store="database",instance="c"}', values: 1x15}
      - {series: 'waystone_store_up{store="other",instance="a"}', values: 0x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneDatabaseDown}
      - eval_time: 7m
        alertname: WaystoneDatabaseDown
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "Half or more of the servers cannot use PostgreSQL"
              runbook: docs/runbook.md#waystonedatabasedown
  - interval: 1m
    input_series:
      - {series: 'waystone_store_up{store="live",instance="a"}', values: 0x15}
      - {series: 'waystone_store_up{store="live",instance="b"}', values: 1x4 0x10}
      - {series: 'waystone_store_up{store="live",instance="c"}', values: 1x15}
      - {series: 'waystone_store_up{store="other",instance="a"}', values: 0x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneLiveStoreDown}
      - eval_time: 10m
        alertname: WaystoneLiveStoreDown
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "Half or more of the zones cannot use Redis"
              runbook: docs/runbook.md#waystonelivestoredown
  - interval: 1m
    input_series:
      - {series: 'waystone_store_up{store="directory",instance="a"}', values: 0x15}
      - {series: 'waystone_store_up{store="directory",instance="b"}', values: 1x4 0x10}
      - {series: 'waystone_store_up{store="directory",instance="c"}', values: 1x15}
      - {series: 'waystone_store_up{store="other",instance="a"}', values: 0x15}
    alert_rule_test:
      - {eval_time: 4m, alertname: WaystoneDirectoryDown}
      - eval_time: 10m
        alertname: WaystoneDirectoryDown
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "Half or more of the servers cannot use Consul"
              runbook: docs/runbook.md#waystonedirectorydown
  - interval: 1m
    input_series:
      - {series: 'waystone_content_mismatches{world="Ember",land="Meadows",zone="z1"}', values: 1x20 0x10 2x40}
    alert_rule_test:
      - {eval_time: 20m, alertname: WaystoneContentDiffers}
      - eval_time: 65m
        alertname: WaystoneContentDiffers
        exp_alerts:
          - exp_labels: {severity: ticket, world: Ember}
            exp_annotations:
              summary: "The zones of Ember have different content"
              runbook: docs/runbook.md#waystonecontentdiffers
  - interval: 1m
    input_series:
      - {series: 'waystone_build_info{version="0.2.0",instance="a"}', values: 1x300}
      - {series: 'waystone_build_info{version="0.2.0",instance="b"}', values: 1x300}
      - {series: 'waystone_build_info{version="0.3.0",instance="c"}', values: _x130 1x170}
    alert_rule_test:
      - {eval_time: 200m, alertname: WaystoneReleasesDiffer}
      - eval_time: 260m
        alertname: WaystoneReleasesDiffer
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "Servers of different releases have run together for two hours"
              runbook: docs/runbook.md#waystonereleasesdiffer
  - interval: 1m
    input_series:
      - {series: 'waystone_maintenance{instance="a"}', values: 1x100 0x10 1x190}
    alert_rule_test:
      - {eval_time: 200m, alertname: WaystoneLongMaintenance}
      - eval_time: 260m
        alertname: WaystoneLongMaintenance
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "Logins have been refused for maintenance for two hours"
              runbook: docs/runbook.md#waystonelongmaintenance
