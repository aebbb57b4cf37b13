"""Reads when and whom a fact is about: periods, subject, issue date and basis."""
