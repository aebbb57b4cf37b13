-- One row per document.
select * from {{ source('catalog', 'documents') }}
