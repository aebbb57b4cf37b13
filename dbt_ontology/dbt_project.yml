# Strata wrote this file once, and leaves it to you. The files that it keeps current are listed in .generated.
name: strata
version: "1.0.0"
require-dbt-version: ">=1.12.0"
profile: strata

model-paths: [models]
test-paths: [tests]
clean-targets: [target, dbt_packages]

flags:
  send_anonymous_usage_stats: false

models:
  strata:
    +materialized: table
    staging:
      +materialized: view
