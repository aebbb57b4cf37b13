"""Concept identity: which columns, row labels and families are the same."""
