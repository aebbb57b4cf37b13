"""Settings of the `document` stage."""

from typing import Annotated, Literal

from msgspec import Meta

from strata_resources.settings.section import Section

type Positive = Annotated[int, Meta(gt=0)]


class Parsing(Section, frozen=True):
    parser: Literal["geometric", "mineru"] = "geometric"
    mineru_tier: Literal["flash", "basic", "standard", "advanced"] = "flash"
    second_opinion_below: Annotated[float, Meta(ge=0, le=1)] = 0.35  # a grid's quality; 0 never asks
    ocr: bool = True


class Limits(Section, frozen=True):
    file_megabytes: Positive = 2000
    content_list_megabytes: Positive = 200
    pages: Positive = 20_000
    page_square_inches: Positive = 10_000  # more than six A0 sheets
    page_characters: Positive = 500_000
    image_megapixels: Positive = 300  # an A0 sheet at 400 dpi has 248
    table_cells: Positive = 2_000_000  # slots: rows times columns
    span: Positive = 10_000  # rows or columns under one cell
    nesting: Positive = 100  # levels of HTML elements in a table
    page_seconds: Positive = 60
    memory_megabytes: Positive = 4000  # for each worker process
