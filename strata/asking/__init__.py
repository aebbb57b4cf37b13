"""Questions in plain words or in SQL, answered from the published warehouse alone."""

from strata.asking.answer import Answer, Cell, Source
from strata.asking.asker import Asker, Proposal, SecondPlanner, ask, ask_sql
from strata.asking.guard import Refusal
from strata.asking.release import Limits

__all__ = ["Answer", "Asker", "Cell", "Limits", "Proposal", "Refusal", "SecondPlanner", "Source", "ask", "ask_sql"]
