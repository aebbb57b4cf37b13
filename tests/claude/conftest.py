import pytest

from strata_resources.claude_usage import begin_run
from tests.claude.server import serving
from tests.declared.building import Declaring
from tests.declared.conftest import no_model  # noqa: F401


@pytest.fixture
def server(monkeypatch, no_model):  # noqa: F811
    """Whatever the environment held, the SDK can reach only this server, with a made-up key."""
    with serving() as mock:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", mock.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        mock.settings = f'[claude]\nenabled = true\nbase_url = "{mock.url}"\n'
        yield mock


class Advised(Declaring):
    def run(self, *documents, **matching):
        begin_run(self.kb)
        return super().run(*documents, **matching)


@pytest.fixture
def nightly(tmp_path, server):
    made = Advised(tmp_path / "kb")
    made.configure(server.settings)
    return made
