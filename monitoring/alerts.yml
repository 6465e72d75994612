# Each alert has a section in docs/runbook.md. Gauges of the whole deployment come from every api instance, hence max.
groups:
  - name: semel
    rules:
      - alert: SemelNotReporting
        expr: absent(semel_stage_up)
        for: 3m
        labels: {severity: page}
        annotations: {summary: "No api instance is being scraped, so no other alert can fire"}
      - alert: SemelStageDown
        expr: max by (stage) (semel_stage_up) == 0
        for: 3m
        labels: {severity: page}
        annotations: {summary: "Stage {{ $labels.stage }} is not up"}
      - alert: SemelWebhooksNotStored
        expr: sum by (source) (rate(semel_deliveries_total{outcome="unavailable"}[5m])) / sum by (source) (rate(semel_deliveries_total{outcome!="refused"}[5m])) > 0.05
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Over 5% of the webhooks for {{ $labels.source }} get 503"}
      - alert: SemelSignaturesRefused
        expr: sum by (source) (rate(semel_deliveries_total{outcome="refused"}[10m])) / sum by (source) (rate(semel_deliveries_total[10m])) > 0.5
        for: 10m
        labels: {severity: page}
        annotations: {summary: "Most requests for {{ $labels.source }} are refused as not authentic"}
      - alert: SemelSlowAcknowledgements
        expr: histogram_quantile(0.99, sum by (le) (rate(semel_acknowledgement_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "One webhook in a hundred waits over a second for Kafka"}
      - alert: SemelLagging
        expr: max by (stage) (semel_lag) > 10000
        for: 10m
        labels: {severity: page}
        annotations: {summary: "Stage {{ $labels.stage }} is over 10,000 records behind"}
      - alert: SemelSlowBooking
        expr: histogram_quantile(0.99, sum by (le) (rate(semel_receipt_to_ledger_seconds_bucket[5m]))) > 60
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "One event in a hundred takes over a minute to reach the ledger"}
      - alert: SemelSourceSilent
        expr: min by (source) (semel_source_last_event_age_seconds) > 21600
        labels: {severity: ticket}
        annotations: {summary: "Source {{ $labels.source }} has had no event for six hours"}
      - alert: SemelUnknownOutcomes
        expr: max(semel_unknown_oldest_age_seconds) > 900
        for: 1m
        labels: {severity: page}
        annotations: {summary: "The outcome of a call to a provider has been unknown for 15 minutes"}
      - alert: SemelProviderTimeouts
        expr: sum by (account) (increase(semel_provider_timeouts_total[10m])) > 10
        labels: {severity: ticket}
        annotations: {summary: "Over ten calls to the provider of {{ $labels.account }} timed out in ten minutes"}
      - alert: SemelKeyConflicts
        expr: sum(increase(semel_api_key_conflicts_total[15m])) > 5
        labels: {severity: ticket}
        annotations: {summary: "A client reuses idempotency keys for different requests"}
      - alert: SemelOpenCases
        expr: max by (kind) (semel_open_cases) > 0
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "Cases of kind {{ $labels.kind }} need a person"}
      - alert: SemelOutboxStuck
        expr: max(semel_outbox_oldest_age_seconds) > 120
        for: 3m
        labels: {severity: page}
        annotations: {summary: "Payment changes are not reaching Kafka"}
      - alert: SemelCatchingUp
        expr: max(semel_restore_catching_up) == 1
        for: 1m
        labels: {severity: page}
        annotations: {summary: "API writes are held until the books have caught up"}
      - alert: SemelHandlerBehind
        expr: max by (source) (semel_forward_oldest_seconds) > 900 unless max by (source) (semel_forward_paused) == 1
        for: 5m
        labels: {severity: page}
        annotations: {summary: "An event has waited 15 minutes for the handler of {{ $labels.source }}"}
