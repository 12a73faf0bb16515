# docs/operator/operations.md says what to do about each.
groups:
  - name: tacit
    rules:
      - alert: TacitDown
        expr: up{job=~"tacit-.*"} == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.job }} does not answer" }

      - alert: TacitFinalityLags
        expr: tacit_finality_lag_blocks > 32
        for: 1m
        labels: { severity: page }
        annotations: { summary: "Finality lags, so nothing is admitted" }

      - alert: TacitChainStopped
        expr: changes(substrate_block_height{status="finalized"}[2m]) == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "No block has become final" }

      # A series that is new counts from zero, which `increase` would miss.
      - alert: TacitValidatorEquivocated
        expr: tacit_equivocations > (max_over_time(tacit_equivocations[1d] offset 1h) or 0 * tacit_equivocations)
        labels: { severity: page }
        annotations: { summary: "{{ $labels.validator }} signed conflicting {{ $labels.kind }}" }

      - alert: TacitFewPeers
        expr: substrate_sync_peers < 2
        for: 5m
        labels: { severity: warn }
        annotations: { summary: "The node has fewer than two peers" }

      - alert: TacitSettlementLate
        expr: tacit_oldest_batch_seconds > 30
        for: 1m
        labels: { severity: page }
        annotations: { summary: "A batch awaits a majority of executors" }

      - alert: TacitQueueFilling
        expr: tacit_pending_terms / tacit_max_pending_terms > 0.5
        for: 1m
        labels: { severity: warn }
        annotations: { summary: "The queue of terms is more than half full" }

      - alert: TacitExecutorDisagrees
        expr: increase(tacit_executor_disagreements_total[10m]) > 0
        labels: { severity: page }
        annotations: { summary: "{{ $labels.executor }} signed other results" }

      - alert: TacitExecutorMissesVotes
        expr: increase(tacit_executor_missed_votes_total[10m]) > 0.5 * scalar(sum(increase(tacit_executor_phase_seconds_count{phase="gather"}[10m])))
        for: 10m
        labels: { severity: warn }
        annotations: { summary: "{{ $labels.executor }} is slow or down" }

      - alert: TacitExecutorAbstains
        expr: tacit_executor_abstaining == 1
        for: 2m
        labels: { severity: page }
        annotations: { summary: "The executor abstains from {{ $labels.work }}" }

      - alert: TacitGpuLost
        expr: tacit_executor_lost_gpus > 0 or increase(tacit_executor_gpu_faults_total[1h]) > 0
        labels: { severity: warn }
        annotations: { summary: "A GPU has failed at {{ $labels.work }}" }

      - alert: TacitPaused
        expr: tacit_paused == 1
        labels: { severity: warn }
        annotations: { summary: "The network is paused" }
