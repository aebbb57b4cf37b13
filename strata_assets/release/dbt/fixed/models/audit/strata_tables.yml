models:
- name: strata_tables
  description: One row per printed table, with its context and where its cells went.
  columns:
  - name: table_id
    description: Its name, which `_source_table` refers to.
    data_tests:
    - unique
    - not_null
  - name: document
    description: The document that prints it.
  - name: family
    description: Its layout's name.
  - name: status
    description: '`extracted`, `extraction_failed` or `profile_failed`.'
  - name: reason
    description: Why it gave no facts.
  - name: shape
    description: Such as a listing or a crosstab.
  - name: grain
    description: What a row of it is.
  - name: title
    description: Its caption or nearest heading, less periods and numbering.
  - name: section
    description: The headings above it.
  - name: caption
    description: Its caption as printed.
  - name: unit_line
    description: The line that states its unit.
  - name: footnotes
    description: Its footnotes.
  - name: preceding
    description: The paragraph before it.
  - name: parser
    description: What found it.
  - name: html
    description: Its HTML, kept when it could not be read.
  - name: page
    description: Its first page.
  - name: pages
    description: Every page that it is on.
  - name: headers
    description: Its column headers.
  - name: row_count
    description: Its rows, less the header.
  - name: column_count
    description: Its columns.
  - name: quality
    description: How well its grid passed the geometric checks, up to 1.
  - name: doubts
    description: Why the quality is under 1.
  - name: totals_checked
    description: Printed totals that were compared with their parts.
  - name: mismatches
    description: Printed totals that their parts do not give.
  - name: cells
    description: Its non-empty cells.
  - name: values
    description: Cells that became values.
  - name: totals
    description: Cells that are totals.
  - name: headers_and_labels
    description: Cells that are headers or labels.
  - name: set_aside
    description: Cells that were withheld.
  - name: numeric_cells
    description: Body cells that print a number.
  - name: numeric_set_aside
    description: Numbers that were withheld.
