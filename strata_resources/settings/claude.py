"""Settings for Claude, which is off until the user turns it on."""

from strata_resources.settings.section import Section


class Claude(Section):
    enabled: bool = False
