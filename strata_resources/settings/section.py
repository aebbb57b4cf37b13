"""The base of every table in strata.toml."""

import msgspec


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Immutable, so that it can be part of a work key."""
