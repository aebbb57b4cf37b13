# Strata wrote this file once, and leaves it to you. dbt only reads the warehouse, and writes its own database.
strata:
  target: local
  outputs:
    local:
      type: duckdb
      path: marts.duckdb
      threads: 2
      attach:
        - path: "{{ env_var('STRATA_WAREHOUSE', '../warehouse.duckdb') }}"
          alias: warehouse
          read_only: true
