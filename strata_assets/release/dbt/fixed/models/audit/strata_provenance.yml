models:
- name: strata_provenance
  description: One row per printed cell that a value came from. Join it to a mart on `row_id = _row_id`.
  columns:
  - name: object_type
    description: The mart's name.
  - name: row_id
    description: The row's `_row_id`.
  - name: property
    description: The column's name.
  - name: role
    description: '`value` for a cell that prints the value; `header`, `label` or `caption` for text that gave it meaning.'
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
  - name: status
    description: '`standing`, `reprint`, `rounded` (a reprint with fewer digits) or `superseded`.'
  - name: decimal_mark
    description: The decimal mark that the number was read with.
  - name: brackets_negative
    description: Whether brackets meant a negative number.
  - name: factor
    description: The printed scale and unit conversion, as one exact factor.
  - name: part
    description: Which value it is, where the cell prints several.
  - name: printed_unit
    description: The unit as printed.
  - name: correction
    description: The text that corrections.toml put in the cell's place.
  - name: match_factor
    description: The factor from its table's unit to the column's.
