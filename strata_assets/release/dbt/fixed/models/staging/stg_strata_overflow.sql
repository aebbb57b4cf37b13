-- One row per value that has no column.
select * from {{ source('overflow', 'facts') }}
