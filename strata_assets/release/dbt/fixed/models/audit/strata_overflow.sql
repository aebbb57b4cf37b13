-- One row per value that has no column.
select * from {{ ref('stg_strata_overflow') }}
