"""Settings for Claude, which is off until the user turns it on."""

from typing import Annotated

from msgspec import Meta

from strata_resources.settings.section import Section


class Claude(Section, frozen=True):
    enabled: bool = False  # a key in the environment is not consent
    model: str = "claude-sonnet-5-6"
    budget_tokens: Annotated[int, Meta(ge=0)] = 500_000  # for one run, or one question
    base_url: Annotated[str, Meta(pattern=r"^(https?://[^\s/]+(/\S*)?)?$")] = ""  # a gateway's address
