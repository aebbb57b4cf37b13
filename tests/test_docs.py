"""Every command, setting and route is in the manual, and its links lead somewhere."""

import re
from pathlib import Path

import msgspec

import strata
from strata.cli import main
from strata.explorer.app import POSTS, READS
from strata_resources.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())


def test_every_command_is_documented():
    assert [name for name in main.list_commands(None) if not re.search(rf"strata {name}\b", MANUAL)] == []


def test_every_setting_is_documented():
    keys = [key for section in msgspec.to_builtins(Settings()).values() for key in section]
    assert [key for key in keys if not re.search(rf"[`.\n]{key}\b", MANUAL)] == []


def test_every_route_is_documented():
    assert [route for route in (*READS, *POSTS) if f" `{route}` |" not in PAGES[ROOT / "docs/explorer.md"]] == []


def test_every_page_is_listed_and_every_link_resolves():
    links = {
        (path.parent / target).resolve()
        for path, text in PAGES.items()
        for target in re.findall(r"\]\(([\w./-]+)[#)]", text)
    }
    assert [link for link in links if not link.exists()] == []
    assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in PAGES[ROOT / "README.md"]] == []


def test_every_exported_name_loads_and_is_no_module():
    assert [name for name in strata.__all__ if not callable(getattr(strata, name))] == []
