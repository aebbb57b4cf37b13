"""Words in phrases and lines, and what they look like."""
