"""What becomes of tables that synthesis fails on: their values go to overflow, and the other types are published."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from strata_assets.ontology.synthesis.drafts import Draft, Field, Printing, Sheet

log = logging.getLogger(__name__)

LONGEST_CAUSE = 200  # characters


@contextmanager
def setting_aside(sheets: list[Sheet], failed: list[Draft]) -> Iterator[None]:
    """If the block raises, `failed` gains a draft in which every value of these tables is a residual."""
    printed = [Sheet(sheet.profile, sheet.issue, sheet.subject, sheet.order) for sheet in sheets]
    try:
        yield
    except MemoryError:  # it says nothing of the tables, and the next run may have room
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:LONGEST_CAUSE]
        reason = f"Strata failed to model this table and those like it ({cause})"
        log.warning("%s: %s", printed[0].profile.table_id, reason, exc_info=True)
        failed.append(withheld(printed, reason))


def withheld(sheets: list[Sheet], reason: str) -> Draft:
    """Built from the profiles alone, since anything worked out from them may be the cause."""
    draft = Draft(sheets, [], is_listing=False)
    for sheet in sheets:
        sheet.fields = [Field(column.key, column.role, unit=column.unit) for column in sheet.profile.columns]
        for row in sheet.profile.rows:
            cells = zip(sheet.fields, row.values, strict=True)
            facts = {field: value for field, value in cells if value is not None and field.holds_facts}
            printing = Printing(sheet, row, {}, facts, {}, row.is_total)
            for field in list(facts):
                draft.withhold(printing, field, reason)
    return draft
