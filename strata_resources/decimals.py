"""Exact numbers as text."""

from decimal import Decimal


def plain(number: Decimal) -> str:
    """With no exponent, and none of the zeros that pad it to its column's scale."""
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def shown(value: object) -> str:
    """Any value of a warehouse, as a person reads it."""
    return "NULL" if value is None else plain(value) if isinstance(value, Decimal) else str(value)
