"""How files become documents: names, duplicates, replacements."""

import pytest

from strata_assets.documents.intake import admit
from strata_assets.documents.registry import read_registry
from strata_resources.errors import StrataError
from strata_resources.sources import find_documents
from strata_resources.store import KnowledgeBase


class ByContent:
    """A file here is "issue:content", or "broken"."""

    def __init__(self, kb):
        self.kb = kb

    def text(self, entry):
        return (self.kb.originals / entry.file).read_text() if entry.file else "broken"

    def is_read(self, entry):
        return self.text(entry) != "broken"

    def is_same_issue(self, old, new):
        return self.text(old).partition(":")[0] == self.text(new).partition(":")[0]


@pytest.fixture
def take(tmp_path):
    def take(files, *given):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        kb = KnowledgeBase.create(tmp_path / "in" / "kb")
        judge = ByContent(kb)
        admit(kb, find_documents(str(tmp_path / one) for one in given or ["in"]), judge, lambda: None)
        return {one.name: f"={one.duplicate_of}" if one.duplicate_of else judge.text(one) for one in read_registry(kb)}

    return take


def test_a_name_is_the_path_below_the_folder_given(take):
    files = {
        "in/a.PDF": "1",
        "in/x/b [1]::.pdf": "2",
        "in/t_content_list.json": "3",
        "in/._a.pdf": "4",
        "in/n.txt": "5",
    }
    assert take(files) == {"a.PDF": "1", "x/b [1]::.pdf": "2", "t_content_list.json": "3"}


def test_links_are_followed_and_a_loop_ends(take, tmp_path):
    take({"in/a.pdf": "1", "far/b.pdf": "2"})
    (tmp_path / "in" / "linked").symlink_to(tmp_path / "far")
    (tmp_path / "far" / "back").symlink_to(tmp_path / "in")
    (tmp_path / "in" / "gone.pdf").symlink_to(tmp_path / "nowhere")
    assert take({}) == {"a.pdf": "1", "gone.pdf": "broken", "linked/b.pdf": "2"}


def test_a_kb_among_the_documents_is_not_taken_in(take):
    assert take({"in/a.pdf": "1"}) == take({}) == {"a.pdf": "1"}


def test_a_name_that_clashes_gains_its_parent(take):
    assert take({"x/a.pdf": "1", "y/a.pdf": "2"}, "y", "x") == {"a.pdf": "1", "y/a.pdf": "2"}


def test_of_identical_files_the_one_in_the_kb_stays_else_the_first(take):
    assert take({"in/c.pdf": "1", "in/b.pdf": "1"}) == {"b.pdf": "1", "c.pdf": "=b.pdf"}
    assert take({"in/a.pdf": "1"}) == {"a.pdf": "=b.pdf", "b.pdf": "1", "c.pdf": "=b.pdf"}


def test_a_stale_copy_does_not_return_when_its_original_is_corrected(take):
    take({"in/a.pdf": "may:1", "in/b.pdf": "may:1"})
    assert take({"in/a.pdf": "may:2"}) == take({}) == {"a.pdf": "may:2", "b.pdf": "=a.pdf"}


def test_the_copy_of_a_broken_file_fails_once_that_is_mended(take):
    take({"in/a.pdf": "broken", "in/b.pdf": "broken"})
    assert take({"in/a.pdf": "may:1"}) == {"a.pdf": "may:1", "b.pdf": "broken"}


def test_a_corrected_issue_replaces_and_a_new_issue_is_added(take):
    take({"in/a.pdf": "may:1"})
    assert take({"in/a.pdf": "may:2"}) == {"a.pdf": "may:2"}
    assert take({"in/a.pdf": "june:3"}) == {"a.pdf": "may:2", "a (issue 2).pdf": "june:3"}
    assert take({"in/a.pdf": "july:4"}) == {"a.pdf": "may:2", "a (issue 2).pdf": "june:3", "a (issue 3).pdf": "july:4"}
    assert take({"in/a.pdf": "july:5"})["a (issue 3).pdf"] == "july:5"


def test_a_broken_file_saved_over_a_good_one_loses_nothing(take):
    take({"in/a.pdf": "may:1"})
    assert take({"in/a.pdf": "broken"}) == take({}) == {"a.pdf": "may:1", "a (issue 2).pdf": "broken"}
    assert take({"in/a.pdf": "may:2"}) == {"a.pdf": "may:2"}


def test_a_mended_file_replaces_its_failure(take):
    assert take({"in/a.pdf": "", "in/b.pdf": ""}) == {"a.pdf": "broken", "b.pdf": "broken"}
    assert take({"in/a.pdf": "may:1"}) == {"a.pdf": "may:1", "b.pdf": "broken"}


def test_a_moved_folder_is_the_same_documents(take, tmp_path):
    take({"old/a.pdf": "may:1"}, "old")
    (tmp_path / "old").rename(tmp_path / "new")
    assert take({}, "new") == {"a.pdf": "may:1"}
    assert take({"new/a.pdf": "may:2"}, "new") == {"a.pdf": "may:2"}


def test_a_missing_path_is_named(take):
    with pytest.raises(StrataError, match="nowhere does not exist"):
        take({}, "nowhere")
