telemetry:
  enabled: false

nux:
  enabled: false

# The sensors tick all day and are seldom worth reading a week later.
retention:
  sensor:
    purge_after_days:
      skipped: 2
      failure: 30
      success: 30
