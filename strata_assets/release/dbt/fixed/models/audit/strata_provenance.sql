-- One row per printed cell that a value came from.
select * from {{ ref('stg_strata_provenance') }}
