# For `promtool test rules`.
rule_files:
  - ../../deploy/alerts.yml

tests:
  - name: a short stall passes and a long one pages
    interval: 1m
    input_series:
      - { series: tacit_finality_lag_blocks, values: "1 40 1 40 45 50" }
    alert_rule_test:
      - { eval_time: 2m, alertname: TacitFinalityLags }
      - eval_time: 5m
        alertname: TacitFinalityLags
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: "Finality lags, so nothing is admitted" }

  - name: only the executor at fault is named
    interval: 1m
    input_series:
      - { series: 'tacit_executor_phase_seconds_count{phase="gather"}', values: "0+10x30" }
      - { series: 'tacit_executor_missed_votes_total{executor="busy"}', values: "0+1x30" }
      - { series: 'tacit_executor_missed_votes_total{executor="dead"}', values: "0+10x30" }
      - { series: 'tacit_executor_disagreements_total{executor="busy"}', values: "0x30" }
      - { series: 'tacit_executor_disagreements_total{executor="liar"}', values: "0x20 1x10" }
    alert_rule_test:
      - eval_time: 25m
        alertname: TacitExecutorMissesVotes
        exp_alerts:
          - exp_labels: { severity: warn, executor: dead }
            exp_annotations: { summary: "dead is slow or down" }
      - eval_time: 25m
        alertname: TacitExecutorDisagrees
        exp_alerts:
          - exp_labels: { severity: page, executor: liar }
            exp_annotations: { summary: "liar signed other results" }

  - name: a CPU is news only after a GPU
    interval: 1m
    input_series:
      - { series: 'tacit_executor_backend{instance="a", backend="gpu"}', values: "1 1 stale" }
      - { series: 'tacit_executor_backend{instance="a", backend="cpu"}', values: "_ _ 1 1" }
      - { series: 'tacit_executor_backend{instance="b", backend="cpu"}', values: "1 1 1 1" }
    alert_rule_test:
      - eval_time: 3m
        alertname: TacitGpuLost
        exp_alerts:
          - exp_labels: { severity: warn, instance: a, backend: cpu }
            exp_annotations: { summary: "The executor has fallen back to the CPU" }

  - name: an equivocation pages for an hour, even if its series is new
    interval: 1m
    input_series:
      - { series: 'tacit_equivocations{validator="honest", kind="blocks"}', values: "0x200" }
      - { series: 'tacit_equivocations{validator="again", kind="blocks"}', values: "1x99 2x100" }
      - { series: 'tacit_equivocations{validator="new", kind="votes"}', values: "_x100 1x100" }
      - { series: 'tacit_equivocations{validator="restarted", kind="votes"}', values: "1x30 _x20 1x150" }
    alert_rule_test:
      - { eval_time: 99m, alertname: TacitValidatorEquivocated }
      - eval_time: 100m
        alertname: TacitValidatorEquivocated
        exp_alerts:
          - exp_labels: { severity: page, validator: again, kind: blocks }
            exp_annotations: { summary: "again signed conflicting blocks" }
          - exp_labels: { severity: page, validator: new, kind: votes }
            exp_annotations: { summary: "new signed conflicting votes" }
      - { eval_time: 165m, alertname: TacitValidatorEquivocated }
