"""From linked words to a typed plan that the data can bear, and its SQL."""
