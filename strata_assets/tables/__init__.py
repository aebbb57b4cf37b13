"""From grids to whole tables with their context."""
