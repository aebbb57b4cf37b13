"""Writes the warehouse's views as files, or the ontology as Turtle, JSON or a Mermaid diagram."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from strata.querying import connect, read_ontology, row_order
from strata.spreadsheets import write_csv, write_excel
from strata_assets.ontology.records import Ontology
from strata_resources.errors import StrataError, did_you_mean
from strata_resources.files import replacing, write_bytes
from strata_resources.sql_text import quoted

type DataFormat = Literal["parquet", "csv", "xlsx"]
type ModelFormat = Literal["turtle", "json", "mermaid"]

BATCH = 100_000  # rows


def export(kb: Path | str, to: Path | str, names: Sequence[str] = (), form: DataFormat = "parquet") -> list[Path]:
    """A file for each named relation, such as `readings` or `overflow.facts`; by default for every object type."""
    with connect(kb) as db:
        relations = _relations(db, names)
        for name, relation in relations.items():
            with replacing(Path(to) / f"{name}.{form}") as aside:
                _write(aside, name, form, db.sql(relation).to_arrow_reader(BATCH))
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
        view.name: f"FROM ontology.{quoted(view.name)} ORDER BY {row_order(view)}" for view in read_ontology(db).types
    }
    known |= views
    wanted = [name.lower().removeprefix("ontology.") for name in names] or list(views)
    for name in wanted:
        if name not in known:
            raise StrataError(f"The warehouse has no {name}.{did_you_mean(name, known, 0)}")
    return {name: known[name] for name in wanted}


def _write(path: Path, name: str, form: DataFormat, rows: pa.RecordBatchReader) -> None:
    records = (row for batch in rows for row in zip(*(column.to_pylist() for column in batch), strict=True))
    if form == "xlsx":
        write_excel(path, name, rows.schema.names, records)
    elif form == "csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(file, rows.schema.names, records)
    else:
        with pq.ParquetWriter(path, rows.schema, compression="zstd") as writer:
            for batch in rows:
                writer.write_batch(batch)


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
