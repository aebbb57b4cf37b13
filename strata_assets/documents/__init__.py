"""From a PDF to pages of text blocks and grids."""
