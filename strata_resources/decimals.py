"""Exact numbers as text."""

from decimal import Decimal


def plain(number: Decimal) -> str:
    """With no exponent, and none of the zeros that pad it to its column's scale."""
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
