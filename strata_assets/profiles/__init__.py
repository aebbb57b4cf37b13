"""From tables to tidy, typed facts, one document at a time."""
