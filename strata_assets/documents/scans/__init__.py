"""From the picture of a page to its words and rulings. Nothing here knows the table finder, so its work is cached."""
