"""Whether a structure is a table at all, and how far to trust it."""
