"""`strata review`."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from strata.cli import kb_option
from strata.cli._rows import print_json, print_table, printable
from strata_resources.errors import StrataError

if TYPE_CHECKING:
    from strata.review import Review
    from strata_assets.matches.decisions import Decision
    from strata_assets.matches.records import Evidence, Question, Side

KEY = 8  # characters of a key that are shown
MOST_ITEMS = 4
WHAT = {
    "columns": "Are these one column?",
    "labels": "Are these labels one member?",
    "families": "Are these tables of one kind?",
    "subjects": "Are these documents about one subject?",
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
note_option = click.option("--note", default="", help="Why, for the next reader of decisions.toml.")
labels_option = click.option("--labels-of", metavar="COLUMN", help="The arguments are row labels of this column.")


@click.group("review", invoke_without_command=True)
@kb_option
@click.pass_context
def command(context: click.Context, kb: Path) -> None:
    """Settle the matches that are in doubt, or overrule any match.

    With no subcommand, asks about each doubt in turn; where input is not a terminal, lists them.
    """
    if context.invoked_subcommand is None:
        context.invoke(prompt if sys.stdin.isatty() else list_queue, kb=kb)


def subcommand(name: str) -> Callable[[Callable[..., Any]], click.Command]:
    """`--kb` may stand before the subcommand or after it."""
    return lambda function: command.command(name)(kb_option(function))


@subcommand("list")
@json_option
def list_queue(kb: Path, as_json: bool = False) -> None:
    """List the doubts, those that affect most facts first."""
    review = _open(kb)
    if as_json:
        print_json(review.queue)
        return
    rows = [(q.key[:KEY], q.kind, q.facts, q.confidence, *(_title(side) for side in q.sides)) for q in review.queue]
    if rows:
        print_table(("key", "about", "facts", "confidence", "one side", "the other"), rows)
    click.echo("Next: strata review show KEY, then accept KEY or reject KEY" if rows else "No match is in doubt.")
    if count := len(review.conflicts().rows):
        click.echo(f"Facts printed with two values: {count} (strata review conflicts)")


@subcommand("show")
@click.argument("key_or_column")
def show(kb: Path, key_or_column: str) -> None:
    """Show a doubt's sides, or a column's members, with the evidence."""
    review = _open(kb)
    if any(question.key.startswith(key_or_column) for question in review.queue):
        _print_question(review.question(key_or_column))
        return
    group = review.group(key_or_column)
    click.echo(f"{group.name}  (group {group.key[:KEY]}, confidence {group.confidence})")
    rows = [
        (side.items[0], side.names[0] if side.names else "", ", ".join(side.samples), "; ".join(side.captions))
        for side in review.members(key_or_column)
    ]
    print_table(("member", "printed as", "samples", "caption"), rows)
    for printed, spelled in sorted({pair for one in group.transformations for pair in one.labels.items()}):
        click.echo(printable(f"  “{printed}” is read as “{spelled}”"))
    _print_evidence(group.evidence)


@subcommand("prompt")
def prompt(kb: Path) -> None:
    """Ask about each doubt in turn. The answers are published together at the end."""
    review = _open(kb)
    queue, at = review.queue, 0
    answered: list[int] = []
    while at < len(queue):
        click.echo(f"\n{at + 1} of {len(queue)}")
        _print_question(queue[at])
        choice = _choose()
        if choice == "q":
            break
        try:
            if choice == "u" and answered:
                click.echo(printable(f"Undid {review.undo()}"))
                at = answered.pop()
            elif choice != "u":
                if choice != "s":
                    (review.accept if choice == "a" else review.reject)(queue[at].key)
                    answered.append(at)
                at += 1
        except StrataError as error:
            click.echo(printable(str(error)))
    _save(review)
    click.echo(f"Decided {len(answered)}; {len(review.queue)} left in the queue.")


@subcommand("accept")
@click.argument("keys", nargs=-1, required=True)
@note_option
def accept(kb: Path, keys: tuple[str, ...], note: str) -> None:
    """Say that the sides of these doubts are the same."""
    _decide(kb, lambda review: [review.accept(key, note) for key in keys])


@subcommand("reject")
@click.argument("keys", nargs=-1, required=True)
@note_option
def reject(kb: Path, keys: tuple[str, ...], note: str) -> None:
    """Say that the sides of these doubts differ."""
    _decide(kb, lambda review: [review.reject(key, note) for key in keys])


@subcommand("merge")
@click.argument("one")
@click.argument("other")
@labels_option
@note_option
def merge(kb: Path, one: str, other: str, labels_of: str | None, note: str) -> None:
    """Make two columns, labels or families one, or give two documents one subject."""
    _decide(kb, lambda review: [review.merge(one, other, labels_of, note)])


@subcommand("split")
@click.argument("members", nargs=-1, required=True)
@labels_option
@note_option
def split(kb: Path, members: tuple[str, ...], labels_of: str | None, note: str) -> None:
    """Take columns, labels, families or documents out of their group."""
    _decide(kb, lambda review: [review.split(*members, labels_of=labels_of, note=note)])


@subcommand("rename")
@click.argument("column")
@click.argument("name")
@note_option
def rename(kb: Path, column: str, name: str, note: str) -> None:
    """Give a column a name."""
    _decide(kb, lambda review: [review.rename(column, name, note)])


@subcommand("undo")
@click.argument("decision_id", required=False)
def undo(kb: Path, decision_id: str | None) -> None:
    """Take back a decision: by default, the latest."""
    _decide(kb, lambda review: [review.undo(decision_id)], "Undid")


@subcommand("decisions")
def decisions(kb: Path) -> None:
    """List the decisions, oldest first."""
    made = _open(kb).decisions
    for decision in made:
        click.echo(printable(f"{decision} {decision.note}".strip()))
    if not made:
        click.echo("Nothing has been decided.")


@subcommand("conflicts")
def conflicts(kb: Path) -> None:
    """List the facts that were printed with two values."""
    found = _open(kb).conflicts()
    print_table(found.columns, found.rows)


def _open(kb: Path) -> Review:
    from strata.review import Review

    context = click.get_current_context()
    if context.parent and context.get_parameter_source("kb") is not click.core.ParameterSource.COMMANDLINE:
        kb = context.parent.params.get("kb", kb)
    return Review(kb)


def _decide(kb: Path, decide: Callable[[Review], list[Decision]], verb: str = "Decided") -> None:
    review = _open(kb)
    made = decide(review)
    _save(review)
    for decision in made:
        click.echo(printable(f"{verb} {decision}"))


def _save(review: Review) -> None:
    from strata.cli._runs import progress

    with progress() as on_progress:
        review.save(on_progress)


def _choose() -> str:
    """Ctrl-C and the end of input keep what has been answered."""
    try:
        choices = click.Choice("arsuq", case_sensitive=False)
        return str(click.prompt("[a]ccept, [r]eject, [s]kip, [u]ndo, [q]uit", type=choices, show_choices=False))
    except click.Abort:
        return "q"


def _title(side: Side) -> str:
    return side.names[0] if len(side.names) == 1 else side.items[0] if len(side.items) == 1 else " / ".join(side.names)


def _print_question(question: Question) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def some(texts: Sequence[str]) -> Text:
        more = [f"and {len(texts) - MOST_ITEMS} more"] * (len(texts) > MOST_ITEMS)
        return Text("\n".join([*map(printable, texts[:MOST_ITEMS]), *more]))

    click.echo(
        f"{WHAT[question.kind]}  (key {question.key[:KEY]}, confidence {question.confidence}, {question.facts} facts)"
    )
    grid = Table(show_header=False, show_lines=True)
    for _ in range(len(question.sides) + 1):
        grid.add_column(overflow="fold")
    rows: dict[str, list[tuple[str, ...]]] = {
        "printed as": [side.names for side in question.sides],
        "unit": [(side.unit,) if side.unit else () for side in question.sides],
        "samples": [side.samples for side in question.sides],
        "captions": [side.captions for side in question.sides],
        "documents": [side.documents for side in question.sides],
        "members": [side.items for side in question.sides],
    }
    for heading, cells in rows.items():
        if any(cells):
            grid.add_row(heading, *map(some, cells))
    Console().print(grid)
    _print_evidence(question.evidence)


def _print_evidence(evidence: Sequence[Evidence]) -> None:
    for one in evidence:
        click.echo(printable(f"  {f'{one.weight:+.1f}' if one.weight else '':>4}  {one.reason}"))
