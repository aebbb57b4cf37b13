-- One row per printed cell that a value came from.
select * from {{ source('provenance', 'cells') }}
