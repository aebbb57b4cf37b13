"""From matched facts to versions of one data model."""
