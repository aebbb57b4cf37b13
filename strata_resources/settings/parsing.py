"""Settings of the `document` stage."""

from typing import Literal

from strata_resources.settings.section import Section


class Parsing(Section):
    parser: Literal["geometric", "mineru"] = "geometric"
    ocr: bool = True


class Limits(Section):
    file_megabytes: int = 2000
