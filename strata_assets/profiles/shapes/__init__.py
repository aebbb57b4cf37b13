"""Finds the parts of a printed table: headers, sections, stubs and values."""
