# The Dagster instance that owns this knowledge base.
telemetry:
  enabled: false

nux:
  enabled: false # the form that asks for an e-mail address

concurrency:
  pools:
    default_limit: 1 # one writer
    granularity: op

run_monitoring:
  enabled: true
  free_slots_after_run_end_seconds: 30

event_log_storage:
  module: dagster_project.event_log
  class: KeptOpenEventLog
  config:
    base_dir:
      env: DAGSTER_HOME

# Capturing each step's output starts two more processes, and Strata reports through events.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
