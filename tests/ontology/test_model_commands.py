import json

import pytest
from click.testing import CliRunner

from strata import modelling
from strata.cli import main
from strata.querying import sql
from strata_resources.errors import StrataError


def run(kb, *arguments):
    return CliRunner().invoke(main, [*arguments, "--kb", str(kb)])


def test_model_shows_one_turbidity_column_under_all_its_headers(demo_kb):
    (readings,) = (one for one in modelling.model(demo_kb).types if "turbidity_ntu" in str(one.properties))
    line = next(
        line for line in run(demo_kb, "model", readings.name).output.splitlines() if line.startswith("turbidity")
    )
    assert all(header in line for header in ('"Result"', '"Turb. NTU"', '"Turbidity (NTU)"'))
    assert readings.grain in run(demo_kb, "model").output
    assert readings.name in {one["name"] for one in json.loads(run(demo_kb, "model", "--json").output)["types"]}


def test_an_unknown_name_is_answered_with_the_nearest(demo_kb):
    name = next(one.name for one in modelling.model(demo_kb).types if one.kind == "facts")
    result = run(demo_kb, "model", name[:-1])
    assert (result.exit_code, f"Did you mean {name}?" in result.output) == (1, True)
    with pytest.raises(StrataError, match="published already"):
        modelling.promote([name], demo_kb)


def test_a_field_printed_once_waits_until_a_person_promotes_it(demo_copy):
    (waiting,) = json.loads(run(demo_copy, "overflow", "--json").output)
    assert (waiting["reason"], waiting["gain"] > 0) == ("it lacks a second document", True)
    owner, column = waiting["name"].split(".")
    assert len(modelling.residuals(column, demo_copy).rows) == waiting["facts"]
    assert f"Published {waiting['name']}." in run(demo_copy, "promote", column).output
    assert sql(f"select count({column}) from {owner}", demo_copy).rows == [(waiting["facts"],)]
    assert "No type or column waits" in run(demo_copy, "overflow").output
