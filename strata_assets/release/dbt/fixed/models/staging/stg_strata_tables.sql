-- One row per printed table.
select * from {{ source('catalog', 'tables') }}
