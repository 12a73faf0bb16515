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

  - name: a GPU warns while it is lost, and for an hour after a fault
    interval: 1m
    input_series:
      - { series: 'tacit_executor_lost_gpus{work="payments"}', values: "0x100" }
      - { series: 'tacit_executor_gpu_faults_total{work="payments"}', values: "0x9 1x90" }
      - { series: 'tacit_executor_lost_gpus{work="runs"}', values: "0x9 1x90" }
      - { series: 'tacit_executor_gpu_faults_total{work="runs"}', values: "0x9 1x90" }
    alert_rule_test:
      - { eval_time: 9m, alertname: TacitGpuLost }
      - eval_time: 20m
        alertname: TacitGpuLost
        exp_alerts:
          - exp_labels: { severity: warn, work: payments }
            exp_annotations: { summary: "A GPU has failed at payments" }
          - exp_labels: { severity: warn, work: runs }
            exp_annotations: { summary: "A GPU has failed at runs" }
      - eval_time: 90m
        alertname: TacitGpuLost
        exp_alerts:
          - exp_labels: { severity: warn, work: runs }
            exp_annotations: { summary: "A GPU has failed at runs" }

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
