"""What people have ruled about the model, kept in governance.toml."""

import msgspec

from strata_resources.files import write_bytes
from strata_resources.store import KnowledgeBase
from strata_resources.typed_files import read_toml


class Rulings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    promotions: tuple[str, ...] = ()  # "type" or "type.property"
    frozen: bool = False  # new rows, but no new column or type
    rolled_back_to: int | None = None  # this version stays published, whatever arrives
    accepted: tuple[str, ...] = ()  # keys of quarantined changes
    dropped: tuple[str, ...] = ()


def read_governance(kb: KnowledgeBase) -> Rulings:
    return read_toml(kb.governance_file, Rulings)


def amend_governance(kb: KnowledgeBase, **rulings: tuple[str, ...] | bool | int | None) -> None:
    """Sets these keys, and keeps the file's other lines and comments. None removes a key."""
    import tomlkit

    read_governance(kb)  # so that a broken file is explained, and not written over
    file = kb.governance_file
    document = tomlkit.parse(file.read_text(encoding="utf-8-sig") if file.exists() else "")
    for name, ruling in rulings.items():
        written = next((key for key in document if key.casefold().replace("-", "_") == name), name)
        if ruling is None:
            document.pop(written, None)
        else:
            document[written] = ruling
    write_bytes(file, tomlkit.dumps(document).encode())
