-- One row per printed table.
select * from {{ ref('stg_strata_tables') }}
