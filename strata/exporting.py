"""Writes the warehouse's views as files, or the ontology as Turtle, JSON or a Mermaid diagram."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import duckdb
import msgspec

from strata.querying import connect, read_ontology
from strata.spreadsheets import write_csv, write_excel
from strata_assets.ontology.records import Ontology
from strata_resources.errors import StrataError
from strata_resources.files import replacing, write_bytes
from strata_resources.sql_text import quoted

type DataFormat = Literal["parquet", "csv", "xlsx"]
type ModelFormat = Literal["turtle", "json", "mermaid"]

BATCH = 10_000  # rows


def export(kb: Path | str, to: Path | str, names: Sequence[str] = (), form: DataFormat = "parquet") -> list[Path]:
    """A file for each named relation, such as `readings` or `overflow.facts`; by default for every object type."""
    with connect(kb) as db:
        relations = _relations(db, names)
        for name, relation in relations.items():
            with replacing(Path(to) / f"{name}.{form}") as aside:
                WRITERS[form](aside, name, db.sql(relation))
    return [Path(to) / f"{name}.{form}" for name in relations]


def export_ontology(kb: Path | str, to: Path | str, form: ModelFormat = "turtle") -> Path:
    with connect(kb) as db:
        ontology = read_ontology(db)
    if form == "turtle":
        from strata_assets.ontology.versions.owl import turtle

        name, text = "ontology.ttl", turtle(ontology)
    elif form == "mermaid":
        name, text = "ontology.mmd", "\n".join([*_mermaid(ontology), ""])
    else:
        name, text = "ontology.json", msgspec.json.format(msgspec.json.encode(ontology)).decode() + "\n"
    write_bytes(Path(to) / name, text.encode())
    return Path(to) / name


def _relations(db: duckdb.DuckDBPyConnection, names: Sequence[str]) -> dict[str, str]:
    """The query for each name. A view's rows come in the order of its key, so that two exports can be compared."""
    listed = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = 'warehouse'"
    known = {f"{schema}.{name}": f"FROM {schema}.{quoted(name)}" for schema, name in db.execute(listed).fetchall()}
    views = {
        view.name: f"FROM ontology.{quoted(view.name)} ORDER BY "
        + ", ".join(
            map(
                quoted,
                ["_source_document", "_source_page", *view.key] if view.kind == "listing" else [*view.key, "_row_id"],
            )
        )
        for view in read_ontology(db).types
    }
    known |= views
    wanted = [name.lower().removeprefix("ontology.") for name in names] or list(views)
    for name in wanted:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            raise StrataError(f"The warehouse has no {name}. Did you mean {nearest}?")
    return {name: known[name] for name in wanted}


def _rows(relation: duckdb.DuckDBPyRelation) -> Iterator[tuple[object, ...]]:
    while batch := relation.fetchmany(BATCH):  # type: ignore[operator]  # the stubs lack this method
        yield from batch


def _parquet(path: Path, _: str, relation: duckdb.DuckDBPyRelation) -> None:
    import pyarrow.parquet as pq

    with path.open("wb") as file:
        pq.write_table(relation.to_arrow_table(), file, compression="zstd")


def _csv(path: Path, _: str, relation: duckdb.DuckDBPyRelation) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, relation.columns, _rows(relation))


def _excel(path: Path, name: str, relation: duckdb.DuckDBPyRelation) -> None:
    write_excel(path, name, relation.columns, _rows(relation))


WRITERS: dict[DataFormat, Callable[[Path, str, duckdb.DuckDBPyRelation], None]] = {
    "parquet": _parquet,
    "csv": _csv,
    "xlsx": _excel,
}


def _mermaid(ontology: Ontology) -> Iterator[str]:
    """Only names go in, and no printed text. They are quoted or set apart, since Mermaid has keywords."""
    yield "erDiagram"
    foreign = {(link.from_type, own) for link in ontology.links for own, _ in link.on}
    for view in ontology.types:
        yield f'    "{view.name}" {{'
        for one in view.properties:
            if one.role != "system" or one.name in view.key:
                marks = ["PK"] * (one.name in view.key) + ["FK"] * ((view.name, one.name) in foreign)
                name = f"{one.name}_" if one.name in ("pk", "fk", "uk") else one.name
                yield f"        {one.data_type.partition('(')[0].lower()} {name} {', '.join(marks)}".rstrip()
        yield "    }"
    for link in ontology.links:
        ends = "}o--||" if link.cardinality == "many_to_one" else "|o--||"
        yield f'    "{link.from_type}" {ends} "{link.to_type}" : "{", ".join(own for own, _ in link.on)}"'
