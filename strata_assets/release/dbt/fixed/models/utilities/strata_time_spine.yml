models:
- name: strata_time_spine
  description: One row per day from 1900 to 2099, for metrics over time.
  time_spine:
    standard_granularity_column: date_day
  columns:
  - name: date_day
    description: The day.
    granularity: day
