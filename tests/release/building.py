"""A KB that is released again and again from tables written as text, with no PDF and no embedder."""

import os
import subprocess
import sys
from pathlib import Path

import msgspec

from strata.querying import sql
from strata_assets.documents.records import Cell
from strata_assets.documents.registry import Entry
from strata_assets.ontology.versions.advancing import advance
from strata_assets.ontology.versions.archive import active_version
from strata_assets.profiles.stored import Holding
from strata_assets.release.publishing import publish
from strata_assets.release.stamp import is_published
from strata_assets.tables.records import Context, DocumentTables, FrontMatter, RawTable
from strata_resources.files import digest, write_bytes
from strata_resources.store import KnowledgeBase
from tests.ontology.building import matched
from tests.profiled import document, table


def readings(year, north=1, south=2, more=""):
    """A yearly report of two tables. `more` is a further column, as `header | north | south`."""
    header, *extra = [f" | {cell.strip()}" if more else "" for cell in (more or "||").split("|")]
    rows = f"North | {year} | {north}{extra[0]} // South | {year} | {south}{extra[1]}"
    return document(
        f"{year}.pdf",
        table(f"@site | year | volume{header} // {rows}"),
        table(f"@plan | year | members // Basic | {year} | {year - 2000} // Plus | {year} | 7", "Members", cluster="m"),
        date=f"{year}-12-31",
    )


class Nightly:
    def __init__(self, root):
        self.kb = KnowledgeBase.create(root)
        self.root = self.kb.root

    def advance(self, *documents, rematch=lambda matches: matches):
        holdings = [self._hold(one) for one in documents]
        return advance(self.kb, holdings, list(documents), rematch(matched(documents)))

    def run(self, *documents, **matching):
        """The new version, or None."""
        version = self.advance(*documents, **matching)
        if not is_published(self.kb, active := active_version(self.kb)):
            publish(self.kb, active)
        return version

    def __call__(self, query):
        return sql(query, self.root).rows

    def _hold(self, profiled):
        key = digest(profiled)[:32]
        if not (self.kb.tables / key).exists():
            tables = [_raw(profile) for profile in profiled.profiles]
            cut = DocumentTables(document=profiled.document, front=FrontMatter(), tables=tables)
            write_bytes(self.kb.tables / key / "cells.msgpack", msgspec.msgpack.encode(cut))
            write_bytes(self.kb.profiles / f"{key}.msgpack", msgspec.msgpack.encode(profiled))
        entry = Entry(name=profiled.document, source=profiled.document, file=f"{key}.pdf")
        return Holding(entry=entry, tables_key=key, profile_key=key)


def _raw(profile):
    lines = [[column.headers[0] for column in profile.columns]]
    lines += [[value and value.source for value in row.values] for row in profile.rows]
    cells = [
        Cell(text=profile.sources[source].text, page=1, row=row, column=column)
        for row, line in enumerate(lines)
        for column, source in enumerate(line)
        if source is not None
    ]
    return RawTable(
        table_id=profile.table_id,
        document=profile.document,
        pages=(1,),
        row_count=len(lines),
        column_count=len(profile.columns),
        header_rows=1,
        cells=cells,
        context=Context(),
        parser="test",
    )


def dbt(folder, *arguments, **environment):
    done = subprocess.run(
        [Path(sys.executable).with_name("dbt"), *arguments, "--no-use-colors"],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


HOSTILE = ["=1+1", "{{ 6*7 }}", 'O\'Neil "x"; drop table y --', "- a: [b] #c", "<script>x</script>", "{% raw %}"]


def hostile(year):
    """Jinja, YAML, SQL and a formula as title, headers, labels and unit."""
    header = "@order | year | {{ 6*7 }} <script> | group: 'a' \"b\" #c | day | _table_id"
    rows = " // ".join(f"{label} | {year} | 1 {{{{'u'}}}} | 2 | 3 | 4" for label in HOSTILE)
    return document(f"{{{{x}}}}'{year}.pdf", table(f"{header} // {rows}", "Select {% if %} */", cluster="odd"))
