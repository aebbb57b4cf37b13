"""Small reports with known numbers, and ways to look at the KB that they make."""

import subprocess
import sys

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

import strata
from strata.running import launched
from strata_resources.store import KnowledgeBase

DEPOTS = ("Ashby", "Brindle", "Corley", "Dunmore")


def parcels(year):
    return [1000 + 37 * (year % 100) + 113 * position**2 for position in range(len(DEPOTS))]


def write_report(path, year, *, delivered=None, returns=False, header="Parcels delivered", **options):
    rows = [
        ["Depot", header, "Vans"],
        *map(list, zip(DEPOTS, delivered or parcels(year), (4, 9, 7, 12), strict=True)),
    ]
    if returns:
        rows = [[*row, extra] for row, extra in zip(rows, ["Parcels returned", 21, 48, 35, year % 100], strict=True)]
    styles = getSampleStyleSheet()
    story = [
        Paragraph(f"Harbour Post Ltd Annual Report {year}", styles["Title"]),
        Paragraph(f"Table 1. Deliveries by depot, {year}", styles["Heading3"]),
        Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]),
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    SimpleDocTemplate(str(path), invariant=True, **options).build(story)
    return path


def delivered(kb):
    """The sum of the column, wherever the model put it."""
    query = """SELECT object_type, property FROM catalog.properties JOIN catalog.types USING (object_type)
               WHERE list_contains(printed_as, 'Parcels delivered') AND role = 'measure' AND kind = 'facts'"""
    found = strata.sql(query, kb).rows
    assert len(found) <= 1
    return strata.sql(f"SELECT sum({found[0][1]}) FROM ontology.{found[0][0]}", kb).rows[0][0] if found else None


def documents(kb):
    return dict(strata.sql("SELECT document, status FROM catalog.documents", kb).rows)


def stages_of(action):
    """The stages that ran, each with the number of things that it had to do."""
    seen = {}
    action(lambda activity: seen.update({activity.stage: activity.total}))
    return seen


def on_instance(kb):
    return launched(KnowledgeBase.open(kb))


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "strata", *map(str, arguments)], capture_output=True, text=True, **options
    )
