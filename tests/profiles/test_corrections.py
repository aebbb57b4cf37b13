import random

import pytest

from strata_assets.profiles.corrections import Corrections, read_corrections
from strata_assets.profiles.profiling import profile_document
from strata_resources.errors import StrataError
from tests.profiles.printing import document_of, facts_of, profile_of, raw_table, rows_of

TABLE = raw_table(rows_of("Kind | 2023 | 2024\nOak | 12 | 1S\nAsh | 12 | 40\nElm | 7 | 9"), caption=["Trees"])
FAMILY = profile_of(TABLE).family


@pytest.fixture
def written(tmp_path):
    def write(text):
        (path := tmp_path / "corrections.toml").write_text(text, encoding="utf-8")
        return read_corrections(path)

    return write


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ('[[cell]]\ndocument="report.pdf"\npage=1\nprinted="1S"\ntext="15"', "Oak 2024 value = 15"),
        ('[[cell]]\ndocument="*.PDF"\npage=1\nprinted="12"\nrow="ash"\ntext="13"', "Ash 2023 value = 13"),
        (f'[[family]]\nname="{FAMILY}"\nunit="EUR thousand"', "Elm 2024 value = 9000 EUR"),
        ('[[family]]\nname="trees_*"\nunit="kg"\ncolumn="Elm"', "Elm 2024 value = 9 kg"),
        (f'[[family]]\nname="{FAMILY}"\norientation="measures_down"', "2024 ash = 40"),
    ],
)
def test_a_correction_changes_the_facts_and_not_the_family(written, text, fact):
    corrections = written(text)
    profile = profile_of(TABLE, corrections)
    assert fact in facts_of(profile)
    assert fact not in facts_of(profile_of(TABLE))
    assert profile.family == FAMILY
    assert not corrections.unmatched(profile_document(document_of(TABLE), corrections).corrections_used)


def test_a_corrected_cell_keeps_its_printed_text(written):
    profile = profile_of(TABLE, written('[[cell]]\ndocument="report.pdf"\npage=1\nprinted="1S"\ntext="15"'))
    value = next(row.values[1] for row in profile.rows if row.values[1].number == 15)
    assert (profile.sources[value.source].text, profile.readings[value.reading].correction) == ("1S", "15")


@pytest.mark.parametrize("text", ['[[table]]\nid="report.pdf/p1-t1"', f'[[family]]\nname="{FAMILY}"'])
def test_an_ignored_table_is_set_aside(written, text):
    profile = profile_of(TABLE, written(f"{text}\nignore=true"))
    assert (profile.rows, profile.ledger.set_aside) == ([], 12)
    assert "correction" in profile.failure


def test_a_document_correction(written):
    corrections = written('[[document]]\nname="report.pdf"\nsubject="Parks"\nperiod=2021\nlocale="de"')
    read = profile_document(document_of(raw_table(rows_of("Art | Menge\nEiche | 1.234\nUlme | 2.345"))), corrections)
    assert read.issue.subject == "Parks"
    assert "Eiche 2021 menge = 1234" in facts_of(read.profiles[0])


def test_what_matches_nothing_or_too_much_is_reported(written):
    corrections = written(
        '[[document]]\nname="other.pdf"\nsubject="X"\n[[cell]]\ndocument="report.pdf"\npage=1\nprinted="12"\ntext="1"'
    )
    read = profile_document(document_of(TABLE), corrections)
    assert len(corrections.unmatched(read.corrections_used)) == 2
    assert facts_of(read.profiles[0]) == facts_of(profile_of(TABLE))
    assert corrections.for_document("third.pdf") == Corrections()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[document]]\nname="a"\nlocale="klingon"', "klingon"),
        ('[[document]]\nname="a"\nfiscal_year_end="June"', "a month and a day"),
        ('[[document]]\nname="a"\nperiod="soon"', "soon"),
        ('[[family]]\nname="a"\nunits="kg"', "Did you mean `family.unit`"),
    ],
)
def test_a_mistake_is_named(written, text, message):
    with pytest.raises(StrataError, match=message):
        written(text)


def test_a_mangled_file_is_applied_or_explained(written):
    clean = (
        '[[document]]\nname="*"\nperiod="Q1 2024"\nlocale="en_AU"\nfiscal_year_end="06-30"\n'
        '[[family]]\nname="*"\nunit="EUR million"\norientation="measures_down"\ndecimal_mark=","\n'
        '[[table]]\nid="report.pdf/p9-t1"\nignore=true\n[[cell]]\ndocument="*"\npage=1\nprinted="12"\ntext="1.5"\n'
    )
    rng, outcomes = random.Random(4), set()
    for _ in range(300):
        mangled = list(clean)
        for _ in range(rng.randint(1, 2)):
            mangled[rng.randrange(len(mangled))] = rng.choice('[]="\n.#09a -*/_é')
        try:
            [profile] = profile_document(document_of(TABLE), written("".join(mangled))).profiles
            outcomes.add("applied" if "Strata failed" not in (profile.failure or "") else profile.failure)
        except StrataError as error:
            outcomes.add("explained" if "corrections.toml" in str(error) else str(error))
    assert outcomes == {"applied", "explained"}
