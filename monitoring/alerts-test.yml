# promtool test rules monitoring/alerts-test.yml
# Each alert is silent at the first time, and fires at the second for the one series that is past its threshold.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'semel_stage_up{stage="ledger"}', values: '1x10 stale'}
    alert_rule_test:
      - {alertname: SemelNotReporting, eval_time: 5m}
      - alertname: SemelNotReporting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "No api instance is being scraped, so no other alert can fire"}
  - interval: 1m
    input_series:
      - {series: 'semel_stage_up{stage="ledger"}', values: '1x9 0x30'}
      - {series: 'semel_stage_up{stage="dedup"}', values: '1x40'}
    alert_rule_test:
      - {alertname: SemelStageDown, eval_time: 12m}
      - alertname: SemelStageDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: page, stage: ledger}
            exp_annotations: {summary: "Stage ledger is not up"}
  - interval: 1m
    input_series:
      - {series: 'semel_deliveries_total{source="a",outcome="unavailable"}', values: '0+10x40'}
      - {series: 'semel_deliveries_total{source="a",outcome="accepted"}', values: '0+90x40'}
      - {series: 'semel_deliveries_total{source="b",outcome="unavailable"}', values: '0+1x40'}
      - {series: 'semel_deliveries_total{source="b",outcome="accepted"}', values: '0+99x40'}
    alert_rule_test:
      - {alertname: SemelWebhooksNotStored, eval_time: 4m}
      - alertname: SemelWebhooksNotStored
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: page, source: a}
            exp_annotations: {summary: "Over 5% of the webhooks for a get 503"}
  - interval: 1m
    input_series:
      - {series: 'semel_deliveries_total{source="a",outcome="refused"}', values: '0+10x40'}
      - {series: 'semel_deliveries_total{source="a",outcome="accepted"}', values: '0x40'}
      - {series: 'semel_deliveries_total{source="b",outcome="refused"}', values: '0+10x40'}
      - {series: 'semel_deliveries_total{source="b",outcome="accepted"}', values: '0+90x40'}
    alert_rule_test:
      - {alertname: SemelSignaturesRefused, eval_time: 9m}
      - alertname: SemelSignaturesRefused
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: page, source: a}
            exp_annotations: {summary: "Most requests for a are refused as not authentic"}
  - interval: 1m
    input_series:
      - {series: 'semel_acknowledgement_seconds_bucket{le="1"}', values: '0+90x40'}
      - {series: 'semel_acknowledgement_seconds_bucket{le="2.5"}', values: '0+100x40'}
      - {series: 'semel_acknowledgement_seconds_bucket{le="+Inf"}', values: '0+100x40'}
    alert_rule_test:
      - {alertname: SemelSlowAcknowledgements, eval_time: 9m}
      - alertname: SemelSlowAcknowledgements
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "One webhook in a hundred waits over a second for Kafka"}
  - interval: 1m
    input_series:
      - {series: 'semel_lag{stage="ledger"}', values: '20000x40'}
      - {series: 'semel_lag{stage="dedup"}', values: '9000x40'}
    alert_rule_test:
      - {alertname: SemelLagging, eval_time: 9m}
      - alertname: SemelLagging
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: page, stage: ledger}
            exp_annotations: {summary: "Stage ledger is over 10,000 records behind"}
  - interval: 1m
    input_series:
      - {series: 'semel_receipt_to_ledger_seconds_bucket{le="60"}', values: '0+90x40'}
      - {series: 'semel_receipt_to_ledger_seconds_bucket{le="300"}', values: '0+100x40'}
      - {series: 'semel_receipt_to_ledger_seconds_bucket{le="+Inf"}', values: '0+100x40'}
    alert_rule_test:
      - {alertname: SemelSlowBooking, eval_time: 9m}
      - alertname: SemelSlowBooking
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "One event in a hundred takes over a minute to reach the ledger"}
  - interval: 1m
    input_series:
      - {series: 'semel_source_last_event_age_seconds{source="a"}', values: '21000+60x40'}
    alert_rule_test:
      - {alertname: SemelSourceSilent, eval_time: 9m}
      - alertname: SemelSourceSilent
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: ticket, source: a}
            exp_annotations: {summary: "Source a has had no event for six hours"}
  - interval: 1m
    input_series:
      - {series: 'semel_unknown_oldest_age_seconds', values: '0+60x40'}
    alert_rule_test:
      - {alertname: SemelUnknownOutcomes, eval_time: 15m}
      - alertname: SemelUnknownOutcomes
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "The outcome of a call to a provider has been unknown for 15 minutes"}
  - interval: 1m
    input_series:
      - {series: 'semel_provider_timeouts_total{account="a"}', values: '0x10 3+3x30'}
    alert_rule_test:
      - {alertname: SemelProviderTimeouts, eval_time: 12m}
      - alertname: SemelProviderTimeouts
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: ticket, account: a}
            exp_annotations: {summary: "Over ten calls to the provider of a timed out in ten minutes"}
  - interval: 1m
    input_series:
      - {series: 'semel_api_key_conflicts_total', values: '0x15 1+1x25'}
    alert_rule_test:
      - {alertname: SemelKeyConflicts, eval_time: 18m}
      - alertname: SemelKeyConflicts
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "A client reuses idempotency keys for different requests"}
  - interval: 1m
    input_series:
      - {series: 'semel_open_cases{kind="unreadable_event"}', values: '1x40'}
      - {series: 'semel_open_cases{kind="order_paid_twice"}', values: '0x40'}
    alert_rule_test:
      - {alertname: SemelOpenCases, eval_time: 29m}
      - alertname: SemelOpenCases
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: ticket, kind: unreadable_event}
            exp_annotations: {summary: "Cases of kind unreadable_event need a person"}
  - interval: 1m
    input_series:
      - {series: 'semel_outbox_oldest_age_seconds', values: '0+60x40'}
    alert_rule_test:
      - {alertname: SemelOutboxStuck, eval_time: 4m}
      - alertname: SemelOutboxStuck
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Payment changes are not reaching Kafka"}
  - interval: 1m
    input_series:
      - {series: 'semel_restore_catching_up', values: '0x9 1x30'}
    alert_rule_test:
      - {alertname: SemelCatchingUp, eval_time: 9m}
      - alertname: SemelCatchingUp
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "API writes are held until the books have caught up"}
  - interval: 1m
    input_series:
      - {series: 'semel_forward_oldest_seconds{source="a"}', values: '0+60x40'}
      - {series: 'semel_forward_oldest_seconds{source="b"}', values: '0+60x40'}
      - {series: 'semel_forward_paused{source="b"}', values: '1x40'}
    alert_rule_test:
      - {alertname: SemelHandlerBehind, eval_time: 19m}
      - alertname: SemelHandlerBehind
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: page, source: a}
            exp_annotations: {summary: "An event has waited 15 minutes for the handler of a"}
