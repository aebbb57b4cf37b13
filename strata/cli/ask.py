"""`strata ask`"""

from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from strata.cli import kb_option

if TYPE_CHECKING:
    from strata.asking import Answer

HEADINGS = {"no_matching_model": "No matching data model.", "ambiguous": "Ambiguous.", "refused": "Refused."}
ROWS_OF_A_READING = 6
DOCUMENTS_SHOWN = 20


@click.command()
@click.argument("question", required=False)
@click.option("--sql", metavar="QUERY", help="Ask in SQL: one SELECT over the ontology's views.")
@kb_option
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
def command(question: str | None, sql: str | None, kb: Path, as_json: bool) -> None:
    """Answer a question in plain English, with the pages that the answer came from."""
    from strata.asking import ask, ask_sql
    from strata.cli._rows import print_json

    if question is not None and sql is None:
        answer = ask(question, kb)
    elif question is None and sql is not None:
        answer = ask_sql(sql, kb)
    else:
        raise click.UsageError("Give either a QUESTION, in quotes, or --sql QUERY.")
    if as_json:
        print_json(answer)
    elif answer.status == "answered":
        _print_answer(answer)
    else:
        _print_decline(answer)


def _print_answer(answer: Answer) -> None:
    from strata.cli._rows import print_table

    if answer.reading:
        _print_section("Read as", [answer.reading], first=True)
        click.echo()
    print_table(answer.columns, answer.rows)
    _print_section("Notes", answer.notes)
    documents = []
    for document, sources in groupby(answer.sources, lambda source: source.document):
        pages = [str(source.page) for source in sources if source.page]
        documents.append(f"{document}, page{'s' * (len(pages) > 1)} {', '.join(pages)}" if pages else document)
    if len(documents) > DOCUMENTS_SHOWN:
        documents[DOCUMENTS_SHOWN:] = [f"and {len(documents) - DOCUMENTS_SHOWN:,} more; --json lists them all"]
    _print_section("Sources", documents)
    _print_section("SQL", (answer.sql or "").splitlines())


def _print_decline(answer: Answer) -> None:
    from strata.cli._rows import print_table, printable

    click.echo(f"{click.style(HEADINGS[answer.status], bold=True)} {printable(answer.reason or '')}")
    for number, other in enumerate(answer.alternatives, 1):
        _print_section(f"Reading {number}", [other.reading or ""])
        click.echo()
        print_table(other.columns, other.rows[:ROWS_OF_A_READING])
        if len(other.rows) > ROWS_OF_A_READING:
            click.echo("and more rows")
    _print_section("The nearest things in the model", answer.nearest)
    _print_section("Notes", answer.notes)


def _print_section(heading: str, lines: list[str], *, first: bool = False) -> None:
    from strata.cli._rows import printable

    if lines:
        click.secho(heading if first else f"\n{heading}", bold=True)
        click.echo(indent("\n".join(map(printable, lines)), "  "))
