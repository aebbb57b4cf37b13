sources:
- name: provenance
  database: "{{ var('strata_database', 'warehouse') }}"
  description: Where each value was printed.
  tables:
  - name: cells
    description: One row per printed cell that a value came from.
- name: overflow
  database: "{{ var('strata_database', 'warehouse') }}"
  description: Values that have no column.
  tables:
  - name: facts
    description: One row per well-formed value that no mart has a column for yet, or that lost a conflict.
- name: catalog
  database: "{{ var('strata_database', 'warehouse') }}"
  description: What the knowledge base holds.
  tables:
  - name: documents
    description: One row per document that was given, whether or not it could be read.
  - name: tables
    description: One row per printed table, with its context and where its cells went.
models:
- name: stg_strata_provenance
  description: The source of strata_provenance, which describes its columns.
- name: stg_strata_overflow
  description: The source of strata_overflow, which describes its columns.
- name: stg_strata_documents
  description: The source of strata_documents, which describes its columns.
- name: stg_strata_tables
  description: The source of strata_tables, which describes its columns.
