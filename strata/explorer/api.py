"""What the JSON API does. docs/explorer.md documents each route."""

import io
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from starlette.responses import Response

from strata import curating, reporting, running, tracing, versioning
from strata.asking import Asker
from strata.explorer import catalog
from strata.explorer.rows import Selection, all_rows, lines_over_time, page_of_rows
from strata.review import Review
from strata.spreadsheets import write_csv
from strata_resources.activity import activities
from strata_resources.errors import StrataError
from strata_resources.files import replacing
from strata_resources.sources import ENDINGS
from strata_resources.store import KnowledgeBase

MOST_WAITING = 20  # changes

type Count = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


class Explorer:
    """Each public method is one route. Its arguments come from the query string, or from a JSON body."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._asker, self._renderer = kb, Asker(kb.root), catalog.Renderer(kb)
        self._writer = ThreadPoolExecutor(1)
        self._changes: list[Future[object]] = []
        self._remembered: dict[str, tuple[object, object]] = {}

    def activity(self) -> object:
        last = self._changes[-1] if self._changes else None
        error = last.exception() if last and last.done() else None
        return {
            "kb": self._kb.root.name,
            "version": self._asker.release.version if self._kb.warehouse.exists() else None,
            "running": [
                msgspec.structs.asdict(one) | {"title": one.title, "seconds_left": one.seconds_left}
                for one in activities(self._kb)
            ],
            "waiting": sum(not change.done() for change in self._changes),
            "error": error and str(error),
        }

    def status(self) -> object:
        return reporting.status(self._kb.root)

    def model(self) -> object:
        return self._asker.release.ontology

    def versions(self) -> object:
        return self._for_release("versions", lambda: versioning.versions(self._kb.root))

    def diff(self, version: Count) -> object:
        return self._for_release(f"diff {version}", lambda: versioning.diff(self._kb.root, new=version))

    def rows(self, selection: Selection) -> object:
        return page_of_rows(self._asker.release, selection)

    def lines(self, selection: Selection) -> object:
        return lines_over_time(self._asker.release, selection)

    def download(self, selection: Selection) -> Response:
        found, text = all_rows(self._asker.release, selection), io.StringIO()
        write_csv(text, found.columns, found.rows)
        return Response(text.getvalue(), media_type="text/csv")

    def source(self, type: str, row: str, column: str) -> object:
        return tracing.trace(self._kb.root, object_type=type, row_id=row, column=column)[0]

    def page(self, document: str, page: Count) -> Response:
        image, width, height = self._renderer.draw(self._asker.release, document, page)
        return Response(image, media_type="image/jpeg", headers={"X-Page-Points": f"{width} {height}"})

    def tables(self, search: str = "", offset: Count = 0) -> object:
        return catalog.list_tables(self._asker.release, search, offset)

    def table(self, id: str) -> object:
        return catalog.describe_table(self._asker.release, id)

    def lineage(self, through: dict[str, str]) -> object:
        return catalog.lineage(self._asker.release, through)

    def review(self) -> object:
        release = self._asker.release
        return {
            "questions": self._for_release("questions", lambda: Review(self._kb.root).queue),
            "quarantine": catalog.records(release, "FROM warehouse.catalog.quarantine WHERE status = 'waiting'"),
            "conflicts": catalog.records(release, f"FROM warehouse.catalog.conflicts LIMIT {catalog.MOST_ROWS}"),
            "pending_schemas": catalog.records(release, "FROM warehouse.catalog.pending_schemas"),
        }

    def ask(self, question: str = "", sql: str = "") -> object:
        return self._asker.ask_sql(sql) if sql else self._asker.ask(question)

    def values(self, sql: str, row: Count | None = None, offset: Count = 0) -> object:
        return self._asker.values(sql, row, limit=catalog.MOST_ROWS, offset=offset)

    def decide(self, key: str, verdict: Literal["accept", "reject"], name: str = "") -> object:
        review = Review(self._kb.root)
        question = review.question(key)
        (review.accept if verdict == "accept" else review.reject)(key)
        if name and verdict == "accept" and question.kind == "columns":
            review.rename(question.sides[0].items[0], name)
        return self._start(review.save)

    def quarantine(self, key: str, verdict: Literal["accept", "drop"]) -> object:
        rule = versioning.accept_quarantined if verdict == "accept" else versioning.drop_quarantined
        return self._start(lambda: rule(self._kb.root, key))

    def rerun(self, document: str, parser: Literal["geometric", "mineru"] | None = None) -> object:
        return self._start(lambda: curating.rerun([document], self._kb.root, parser=parser))

    def run(self, uploads: list[str]) -> object:
        paths = [self._upload_path(name) for name in uploads]
        return self._start(lambda: running.run(paths, self._kb.root))

    async def upload(self, name: str, content: AsyncIterator[bytes]) -> object:
        limit, size = self._kb.settings.limits.file_megabytes, 0
        with replacing(self._upload_path(name)) as aside, aside.open("wb") as file:
            async for chunk in content:
                if (size := size + len(chunk)) > limit * 1_000_000:
                    raise StrataError(f"The file is over the limit of {limit} MB (limits.file_megabytes).")
                file.write(chunk)
        return {"bytes": size}

    def close(self) -> None:
        self._renderer.close()
        self._writer.shutdown()

    def _upload_path(self, name: str) -> Path:
        is_plain = name.isprintable() and not {"/", "\\"} & set(name) and not name.startswith(".")
        if not is_plain or len(name.encode()) > 200 or not name.casefold().endswith(ENDINGS):
            raise StrataError(f"{name!r} is not the plain name of a PDF or a *_content_list.json file.")
        return self._kb.uploads / name

    def _start(self, change: Callable[[], object]) -> object:
        """A change takes a run, so it goes on after the reply. `activity` tells how it ends."""
        self._changes = [one for one in self._changes if not one.done()]
        if len(self._changes) >= MOST_WAITING:
            raise StrataError(f"{MOST_WAITING} changes are waiting already. Try again when they are done.")
        self._changes.append(self._writer.submit(change))
        return {"started": True}

    def _for_release(self, name: str, compute: Callable[[], object]) -> object:
        release = self._asker.release
        self._remembered = {key: held for key, held in self._remembered.items() if held[0] is release}
        if name not in self._remembered:
            self._remembered[name] = release, compute()
        return self._remembered[name][1]
