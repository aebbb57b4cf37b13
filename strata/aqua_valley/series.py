"""A long series of small daily reports, for measuring how cost grows with the number of documents."""

import datetime as dt
import random
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from strata.aqua_valley.reports import MONTHS
from strata.aqua_valley.typesetting import MARGIN, UTILITY

FIRST_DAY = dt.date(1998, 1, 1)
STATIONS = ("Alder Lane", "Brook End", "Castle Hill", "Dene Road", "Elm Cross", "Ferry Bank", "Glebe Farm", "High Weir")
MEASURES = {"Water Pumped (kL)": "water_pumped", "Energy Used (kWh)": "energy_used", "Pump Starts": "pump_starts"}
RANGES = ((1200, 9800), (300, 2900), (2, 48))
COLUMN_WIDTH = 115
ROW_HEIGHT = 18
PADDING = 6


@dataclass(frozen=True)
class SeriesReport:
    path: Path
    day: dt.date
    sums: dict[str, Decimal]  # by measure, over the stations; the report prints them as its total


def write_series(folder: Path, count: int, seed: int = 0) -> list[SeriesReport]:
    """Writes one report a day. A longer series begins with the same files as a shorter one of the same seed."""
    folder.mkdir(parents=True, exist_ok=True)
    return [_write_day(folder, FIRST_DAY + dt.timedelta(days=number), seed) for number in range(count)]


def _write_day(folder: Path, day: dt.date, seed: int) -> SeriesReport:
    draw = random.Random(f"{seed}/{day}")
    figures = [[draw.randint(*bounds) for bounds in RANGES] for _ in STATIONS]
    totals = [sum(column) for column in zip(*figures, strict=True)]
    body = zip([*STATIONS, "Total"], [*figures, totals], strict=True)
    rows = [["Station", *MEASURES], *([name, *(f"{value:,}" for value in values)] for name, values in body)]
    path = folder / f"pumping-{day}.pdf"
    _draw(path, day, rows)
    return SeriesReport(path, day, dict(zip(MEASURES.values(), map(Decimal, totals), strict=True)))


def _draw(path: Path, day: dt.date, rows: list[list[str]]) -> None:
    """Straight onto the canvas, which is several times as fast as flowing the page."""
    canvas = Canvas(str(path), pagesize=A4, invariant=True)
    lines = [
        (13, 780, UTILITY),
        (20, 752, "Daily Pumping Report"),
        (10, 732, f"Issued {_spelled(day + dt.timedelta(days=1))}"),
        (10, 696, f"Pumping by station, {_spelled(day)}"),
    ]
    for size, height, text in lines:
        canvas.setFont("Helvetica-Bold", size)
        canvas.drawString(MARGIN, height, text)
    xs = [MARGIN + COLUMN_WIDTH * column for column in range(len(rows[0]) + 1)]
    ys = [686 - ROW_HEIGHT * row for row in range(len(rows) + 1)]
    canvas.setLineWidth(0.5)
    canvas.grid(xs, ys)
    for row, bottom in zip(rows, ys[1:], strict=True):
        canvas.setFont("Helvetica-Bold" if row in (rows[0], rows[-1]) else "Helvetica", 9)
        canvas.drawString(xs[0] + PADDING, bottom + PADDING, row[0])
        for text, right in zip(row[1:], xs[2:], strict=True):
            canvas.drawRightString(right - PADDING, bottom + PADDING, text)
    canvas.save()


def _spelled(day: dt.date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
