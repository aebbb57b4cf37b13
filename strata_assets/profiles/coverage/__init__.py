"""Decides which unit and scale cover each value."""
