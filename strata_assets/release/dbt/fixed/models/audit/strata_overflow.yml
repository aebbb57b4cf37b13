models:
- name: strata_overflow
  description: One row per well-formed value that no mart has a column for yet, or that lost a conflict.
  columns:
  - name: candidate
    description: The name that `strata promote` takes.
  - name: reason
    description: Why it is here.
  - name: object_type
    description: The mart that it would join.
  - name: title
    description: Its table's title.
  - name: subject
    description: Who or what its document is about.
  - name: row_path
    description: Its row's labels.
  - name: column_path
    description: Its column's headers.
  - name: period
    description: The period's label.
  - name: period_start
    description: The period's first day, where it is known.
  - name: period_end
    description: The period's last day, where it is known.
  - name: basis
    description: Such as a forecast; NULL for an actual.
  - name: is_total
    description: Whether it is a printed total.
  - name: value
    description: The number, with its scale applied.
  - name: value_text
    description: The value, where it is not a number.
  - name: qualifier
    description: Why a printed cell gave no number.
  - name: unit
    description: The number's unit.
  - name: document
    description: The document that prints it.
  - name: table_id
    description: Its table, in strata_tables.
  - name: page
    description: Its page, from 1.
  - name: x0
    description: The box's left edge, in points from the left of the page as displayed.
  - name: top
    description: The box's top edge, in points from the top of the page.
  - name: x1
    description: The box's right edge.
  - name: bottom
    description: The box's bottom edge.
  - name: char_start
    description: Where it starts in the page's text layer.
  - name: char_end
    description: Where it ends in the page's text layer, that offset excluded.
  - name: text
    description: The text as printed.
