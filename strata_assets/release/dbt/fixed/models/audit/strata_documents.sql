-- One row per document.
select * from {{ ref('stg_strata_documents') }}
