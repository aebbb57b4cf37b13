import threading

import pytest
from pydantic import BaseModel

from strata_resources.claude import Claude
from strata_resources.claude_usage import read_usage
from strata_resources.errors import StrataError
from tests.claude.server import TOKENS, error, message, subject_of


class Echo(BaseModel):
    number: int


def echo(request):
    return message({"number": subject_of(request)})


def asked(nightly, subjects):
    return [reply and reply.number for reply in Claude(nightly.kb).ask("Echo.", subjects, Echo)]


def test_eight_calls_run_at_once_and_a_rerun_makes_none(nightly, server):
    eight, under_way, seen = threading.Barrier(8, timeout=60), [], []

    def script(request):
        under_way.append(request)
        seen.append(len(under_way))
        eight.wait()
        under_way.remove(request)
        return echo(request)

    server.script = script
    assert asked(nightly, [*range(24), 3]) == asked(nightly, [*range(24), 3]) == [*range(24), 3]
    usage = read_usage(nightly.kb)
    assert (max(seen), len(server.heard), usage.calls, usage.tokens, usage.gaps) == (8, 24, 24, 24 * TOKENS, [])
    assert server.heard[0]["output_config"]["format"]["schema"]["additionalProperties"] is False


def test_no_call_starts_that_could_pass_the_budget(nightly, server):
    server.script = echo
    nightly.configure(server.settings + "budget_tokens = 9000")
    answered = sum(reply is not None for reply in asked(nightly, range(100)))
    assert 0 < answered == len(server.heard) < 9000 / TOKENS
    assert "budget of 9,000 tokens" in read_usage(nightly.kb).gaps[0]


@pytest.mark.parametrize(
    ("reply", "said", "tokens"),
    [
        (message("", "refusal"), "refused", TOKENS),
        (message('{"num', "max_tokens"), "cut off", TOKENS),
        (message({"number": 1}, "model_context_window_exceeded"), "context_window", TOKENS),
        (message({"number": "one"}), "not in the form", TOKENS),
        ((200, "<html>Sign in</html>"), "not in the form", 0),
        (error(400), "answered 400", 0),
        (error(401), "key was refused", 0),
        (error(429), "rate limit", 0),
        (error(500), "answered 500", 0),
        (error(529), "overloaded", 0),
        (None, "could not be reached", 0),
    ],
)
def test_a_failure_is_noted_and_not_cached(nightly, server, reply, said, tokens):
    server.script = lambda _: reply
    assert asked(nightly, [1]) == [None]
    usage = read_usage(nightly.kb)
    assert ([said in gap for gap in usage.gaps], usage.tokens) == ([True], tokens)
    server.script = echo
    assert asked(nightly, [1]) == [1]


def test_a_passing_rate_limit_is_retried(nightly, server):
    server.script = lambda request: error(429) if len(server.heard) == 1 else echo(request)
    assert (asked(nightly, [1]), read_usage(nightly.kb).gaps) == ([1], [])


def test_an_outage_stops_the_calls_that_wait(nightly, server):
    server.script = lambda _: error(529)
    assert asked(nightly, range(100)) == [None] * 100
    assert len(server.heard) <= 8 * 3


def test_a_missing_key_is_named(nightly, server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert (asked(nightly, [1]), server.heard) == ([None], [])
    assert read_usage(nightly.kb).gaps == ["ANTHROPIC_API_KEY is not set"]


def test_a_malformed_address_is_refused(nightly):
    nightly.configure('[claude]\nbase_url = "gateway"')
    with pytest.raises(StrataError, match="base_url"):
        Claude(nightly.kb)
