"""Ties the words of a question to the types, measures and members of a model."""
