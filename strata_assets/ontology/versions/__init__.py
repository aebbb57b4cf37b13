"""Immutable versions of the model, and the verified transitions between them."""
