"""A region's columns, header, rows and spans."""
