"""strata.toml as people type and save it."""

import random

import pytest

from strata_resources.errors import StrataError
from strata_resources.settings import Settings, read_settings

CLEAN = '# Réglages\n[parsing]\nocr = false\n\n[operations]\ninboxes = ["in"]\nsettle_seconds = 5\n'


def read(tmp_path, content):
    (tmp_path / "strata.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_settings(tmp_path / "strata.toml")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("5", '"5"').replace("false", '"False"'),
        CLEAN.replace("[operations]", "[Operations]").replace("settle_seconds", "Settle-Seconds"),
        CLEAN.replace('["in"]', '"in"'),
    ],
)
def test_other_spellings_mean_the_same(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN) != Settings()


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("[operations]\ninbox = []", "unknown setting `operations.inbox`. Did you mean `operations.inboxes`?"),
        ("ocr = false", "Did you mean `parsing.ocr`?"),
        ("[parsng]", "Did you mean `parsing`?"),
        ("[operations]\nsettle_seconds = -1", "operations.settle_seconds"),
        ("[parsing]\nocr = false\nOCR = true", "twice"),
        ("[parsing\n", "line 1"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_names_its_cause(tmp_path, written, message):
    with pytest.raises(StrataError) as raised:
        read(tmp_path, written)
    assert message in str(raised.value)


def test_a_mangled_file_is_read_or_explained(tmp_path):
    rng, outcomes = random.Random(1), set()
    for _ in range(500):
        mangled = bytearray(CLEAN.encode())
        for _ in range(rng.randint(1, 3)):
            mangled[rng.randrange(len(mangled))] = rng.choice(b'[]="\n.#0a \xff')
        try:
            outcomes.add(type(read(tmp_path, bytes(mangled))))
        except StrataError as error:
            outcomes.add("strata.toml" in str(error))
    assert outcomes == {Settings, True}
