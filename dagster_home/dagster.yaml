# One file for all runs' events. By default each run would create its own, and write many events twice.
event_log_storage:
  module: dagster._core.storage.event_log
  class: ConsolidatedSqliteEventLogStorage
  config:
    base_dir:
      env: DAGSTER_HOME

telemetry:
  enabled: false

nux:
  enabled: false

# A launched run waits in the queue for one turn, which is 5 s by default.
run_queue:
  dequeue_interval_seconds: 1

# Crawls take turns, and only a few may wait outside the queue. No limit is shared, so health always starts.
concurrency:
  runs:
    max_concurrent_runs: -1
    tag_concurrency_limits:
      - {key: yardwatch/job, value: deep, limit: 3}
      - {key: yardwatch/job, value: rerun_source, limit: 3}

# Runs log to the event log. Capturing their output too would cost each one four more processes.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

python_logs:
  python_log_level: INFO

# Fails a run that never gets as far as starting, which would otherwise hold a place in the queue for good.
run_monitoring:
  enabled: true
  start_timeout_seconds: 600

# Ticks only. The housekeeping sensor forgets old runs and their logs, after YARDWATCH_KEEP_DAYS.
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days:
      skipped: 2
      started: 30
      failure: 30
      success: 30
