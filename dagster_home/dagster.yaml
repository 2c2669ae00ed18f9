telemetry:
  enabled: false

nux:
  enabled: false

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
