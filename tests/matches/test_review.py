"""Review as users meet it: on a KB, from arguments, the prompt and Python."""

import json
import shutil

import pytest
from click.testing import CliRunner

import strata
from strata.cli import main
from strata.review import Review
from strata_resources.errors import StrataError

SITES = {"Hill Tank": 11, "Mill Brook": 47, "North Well": 230, "River Intake": 960}


def write_report(folder, year, measure):
    lines = [("Site", "Members", measure, "Closed accounts")]
    lines += [(site, 31 * size + year, size + year % 10, size // 3 + year % 7) for site, size in SITES.items()]
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in line) + "</tr>" for line in lines)
    items = [
        {"type": "text", "text": f"Aqua Valley Water Ltd annual report {year}", "text_level": 1, "page_idx": 0},
        {
            "type": "table",
            "table_caption": [f"Accounts, {year}"],
            "table_body": f"<table>{body}</table>",
            "page_idx": 0,
        },
    ]
    (folder / f"{year}_content_list.json").write_text(json.dumps(items))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    for year in range(2020, 2024):
        write_report(folder, year, "Connections" if year < 2022 else "Hookups")
    strata.run(folder, folder / "kb")
    return folder / "kb"


@pytest.fixture
def kb(built, tmp_path):
    return shutil.copytree(built, tmp_path / "kb", symlinks=True)


def review(kb, *arguments, answers=None):
    return CliRunner().invoke(main, ["review", *arguments, "--kb", str(kb)], input=answers)


def filled(kb, header):
    """The name of the column that holds a header's values, and how many values it has."""
    kinds = "(select object_type from catalog.types where kind = 'facts')"
    query = f"select object_type, property from catalog.properties where ? in printed_as and object_type in {kinds}"
    [(view, column)] = strata.sql(query, kb, [header]).rows
    return column, strata.sql(f"select count({column}) from {view}", kb).rows[0][0]


def test_the_queue_is_listed_and_shown_side_by_side(built):
    [question] = Review(built).queue
    assert question.key[:8] in review(built).output
    assert question.key[:8] in CliRunner().invoke(main, ["review", "--kb", str(built), "list"]).output
    assert json.loads(review(built, "list", "--json").output)[0]["facts"] == 8
    shown = review(built, "show", question.key[:4]).output
    assert any("Connections" in line and "Hookups" in line for line in shown.splitlines())
    assert "between the same neighbours" in shown


def test_accepting_merges_and_undoing_parts_again(kb):
    assert review(kb, "accept", Review(kb).queue[0].key[:8], "--note", "renamed").exit_code == 0
    assert (filled(kb, "Connections")[1], Review(kb).queue) == (16, [])
    assert "renamed" in review(kb, "decisions").output
    assert review(kb, "undo").exit_code == 0
    assert (filled(kb, "Connections")[1], len(Review(kb).queue)) == (8, 1)


def test_the_prompt_takes_back_an_answer(kb):
    session = Review(kb)
    session.accept(session.queue[0].key)
    assert not session.queue
    session.undo()
    assert len(session.queue) == 1
    assert "Decided 1; 0 left" in review(kb, "prompt", answers="u\nr\n").output
    assert strata.sql("from catalog.match_members where status = 'rejected'", kb).rows


def test_split_rename_and_a_merge_of_labels_are_published_together(kb):
    with Review(kb) as session:
        session.split(str(session.group("closed_accounts").members[0]))
        session.rename("members", "customers")
        session.merge("Hill Tank", "Mill Brook", labels_of="site")
    assert filled(kb, "Members") == ("customers", 16)
    assert strata.sql("select count(distinct site) from dim_site", kb).rows == [(3,)]
    assert len([group for group in session.groups if group.name.endswith("closed_accounts")]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("merge", "members", "closed_accounts"), "stand in one table"),
        (("merge", "members", "site"), "they hold"),
        (("merge", "membres", "site"), "Did you mean members?"),
        (("merge", "Hill Tnk", "Mill Brook", "--labels-of", "site"), "Did you mean Hill Tank?"),
        (("rename", "members", "site"), "already named site"),
        (("rename", "members", "All members"), "lower-case letters"),
        (("split", "members"), "not one of the group's members"),
        (("accept", "ffffffff"), "No questions"),
        (("undo",), "no decision to undo"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(built, arguments, message):
    result = review(built, *arguments)
    assert (result.exit_code, message in result.output) == (1, True), result.output
    assert not (built / "decisions.toml").exists()


def test_a_contradiction_names_both_decisions(built):
    session = Review(built)
    rejected = session.reject(session.queue[0].key)
    with pytest.raises(StrataError, match=f"{rejected.id}.*contradicts.*connections"):
        session.merge("connections", "hookups")
