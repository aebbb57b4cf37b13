"""A page's words and rulings, from its PDF or from OCR."""
