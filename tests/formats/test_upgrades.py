"""A release that reads the same files under other ids keeps people's decisions and corrections, and the names."""

import pytest

import strata
from strata_assets.matches.decisions import Decision
from strata_assets.profiles import profiling, stored
from strata_assets.profiles.corrections import Corrections, FamilyCorrection
from strata_assets.profiles.renamings import Renamings, find_heirs
from tests.pipeline.reports import parcels, stages_of, write_report
from tests.profiles.printing import document_of, raw_table


@pytest.fixture
def upgrade(monkeypatch):
    """Each call stands for a release that fingerprints every family anew, and gives every column another key."""

    def install(mark):
        fingerprint, assemble = profiling.fingerprint, profiling.assemble

        def rekeyed(*arguments):
            columns, rows = assemble(*arguments)
            for column in columns:
                column.key += mark
            return columns, rows

        monkeypatch.setattr(stored, "CODE", mark)
        monkeypatch.setattr(profiling, "fingerprint", lambda *arguments: fingerprint(*arguments) + mark)
        monkeypatch.setattr(profiling, "assemble", rekeyed)

    return install


@pytest.fixture
def kb(tmp_path):
    for year in (2020, 2021):
        write_report(tmp_path / "pdfs" / f"{year}.pdf", year)
    for year in (2022, 2023):
        write_report(tmp_path / "pdfs" / f"{year}.pdf", year, returns=True)
    strata.run(tmp_path / "pdfs", tmp_path / "kb")
    return tmp_path / "kb"


def family_of(kb, document):
    return strata.sql("SELECT family FROM catalog.tables WHERE document = ?", kb, [document]).rows[0][0]


def test_decisions_corrections_and_names_outlast_two_upgrades(kb, upgrade):
    early = family_of(kb, "2020.pdf")
    (kb / "corrections.toml").write_text(f'[[family]]\nname = "{early}"\nunit = "thousands"\ncolumn = "Vans"')
    with strata.Review(kb) as review:
        review.split(f"{early}.parcels_delivered")
        review.rename(f"{early}.vans", "fleet")
    query = "SELECT sum(fleet), sum(COLUMNS('parcels_delivered')) FROM deliveries_by_depot"
    published = strata.sql(query, kb)
    halves = [sum(parcels(year) + parcels(year + 1)) for year in (2020, 2022)]
    assert (published.rows[0][0], sorted(published.rows[0][1:])) == (2 * 32_000 + 2 * 32, halves)
    assert not strata.verify(kb).is_stale
    for mark in "ab":
        upgrade(mark)
        run = strata.run([], kb)
        assert family_of(kb, "2020.pdf").endswith(mark)
        assert strata.sql(query, kb) == published
        assert not strata.diff(kb).schema and not run.status.unmatched_corrections
    assert "profile" not in stages_of(lambda listener: strata.run([], kb, listener))


def test_an_ignored_family_stays_ignored_until_its_correction_is_deleted(kb, upgrade):
    (kb / "corrections.toml").write_text(f'[[family]]\nname = "{family_of(kb, "2020.pdf")}"\nignore = true')
    strata.run([], kb)
    upgrade("a")
    assert len(strata.run([], kb).status.failed_tables) == 2
    (kb / "corrections.toml").unlink()
    assert not strata.run([], kb).status.failed_tables


def test_what_has_become_one_column_is_not_kept_apart_from_itself():
    renamings = Renamings({"a.x": ("c.x",), "b.x": ("c.x",)})
    assert Decision(apart=("a.x", "b.x")).renamed(renamings) == []
    assert Decision(column="a.x", name="cost").renamed(renamings)[0].id == Decision(column="a.x", name="cost").id
    assert Decision(apart=(("a.x", "a.y"), ("b.x", "b.y"))).renamed(renamings)[0].sides == [("a.y",), ("b.y",)]


def test_deleting_one_of_two_corrections_that_ignore_brings_its_family_back():
    tables = [raw_table([["Site", name], ["North", "12"], ["South", "34"]], number=n) for n, name in enumerate("AB")]
    document = document_of(*tables)
    plain = profiling.profile_document(document, Corrections()).profiles
    both = tuple(FamilyCorrection(name=one.family, ignore=True) for one in plain)
    old, new = (profiling.profile_document(document, Corrections(family=some)) for some in (both, both[:1]))
    assert find_heirs([(old, new)], Corrections(family=both[:1])) == {}


def test_only_a_correction_from_before_a_split_reaches_both_parts():
    correction = FamilyCorrection(name="a", unit="kg")
    for known, reached in (((correction,), ["a", "b"]), ((), ["a"])):
        renamings = Renamings().then({"a": ("a", "b")}, Corrections(family=known))
        assert [one.name for one in renamings.spread(correction)] == reached
