"""Turns pages of text PDFs into scans, with the faults of real ones."""

import io
import math
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

FINE = 400  # dpi of the paper itself
BAND = 26  # points between shaded bands


@dataclass(frozen=True)
class Wear:
    dpi: int = 200
    blur: float = 0  # points
    noise: float = 4
    is_bilevel: bool = False
    is_shaded: bool = False
    is_handled: bool = False  # stamped, punched, and laid on the glass any way round


WEARS = {
    "grey": Wear(),
    "coarse": Wear(dpi=150, blur=0.2, noise=6),
    "fax": Wear(blur=0.2, noise=18, is_bilevel=True),
    "shaded": Wear(dpi=300, blur=0.15, noise=22, is_bilevel=True, is_shaded=True),
    "handled": Wear(dpi=240, blur=0.15, is_handled=True),
}


@dataclass(frozen=True)
class ScannedPage:
    path: Path
    number: int
    wear: Wear

    @property
    def angle(self) -> float:
        """Counterclockwise degrees."""
        chance = random.Random(f"{self.path.name}{self.number}")
        return chance.uniform(-1.5, 1.5) + (chance.choice((0, 90, 180, 270)) if self.wear.is_handled else 0)

    def picture(self) -> Image.Image:
        wear, chance = self.wear, np.random.default_rng(self.number)
        dpi = FINE if wear.blur else wear.dpi
        image = pdfium.PdfDocument(self.path)[self.number - 1].render(scale=dpi / 72, grayscale=True).to_pil()
        if wear.is_shaded:
            bands = np.where(np.arange(image.height) * 72 / dpi // BAND % 2, 0.72, 1)
            image = Image.fromarray((np.asarray(image) * bands[:, None]).astype(np.uint8))
        if wear.is_handled:
            image = _handled(image, chance)
        if wear.blur:
            image = image.filter(ImageFilter.GaussianBlur(wear.blur * dpi / 72))
            image = image.resize([round(side * wear.dpi / dpi) for side in image.size], Image.Resampling.BOX)
        image = image.rotate(self.angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        grey = np.asarray(image) * 0.92 + 10 + chance.normal(0, wear.noise, (image.height, image.width))
        if wear.is_bilevel:
            return Image.fromarray((grey > 155) & (chance.random(grey.shape) > 0.0003))
        return Image.fromarray(np.clip(grey, 0, 255).astype(np.uint8))

    def move(self, x: float, y: float, width: float, height: float) -> tuple[float, float]:
        """Where a point of the page, which has that size, lies on its scan."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = x - width / 2, y - height / 2
        return (
            x * cos + y * sin + (width * abs(cos) + height * abs(sin)) / 2,
            y * cos - x * sin + (width * abs(sin) + height * abs(cos)) / 2,
        )


def _handled(image: Image.Image, chance: np.random.Generator) -> Image.Image:
    """With a stamp somewhere over the print, punch holes, and the shadow of the paper's edge."""
    stamp = Image.new("L", (760, 260), 255)
    pen = ImageDraw.Draw(stamp)
    pen.rectangle((0, 0, 759, 259), outline=110, width=10)
    pen.text((380, 130), "RECEIVED\n14 MAR 2019", 110, ImageFont.load_default(90), "mm", align="center")
    marks = Image.new("L", image.size, 255)
    at = (chance.uniform(0.15, 0.65, 2) * image.size).astype(int).tolist()
    marks.paste(stamp.rotate(chance.uniform(-25, 25), Image.Resampling.BICUBIC, expand=True, fillcolor=255), at)
    pen = ImageDraw.Draw(marks)
    for share in (0.15, 0.5, 0.85):
        pen.circle((0.35 * FINE, share * image.height), 0.13 * FINE, fill=20)
    pen.rectangle((0, 0, 0.06 * FINE, image.height), fill=40)
    return ImageChops.multiply(image, marks)


def write_scans(pages: list[ScannedPage], path: Path) -> None:
    pdf = pdfium.PdfDocument.new()
    for page in pages:
        picture, file = page.picture(), io.BytesIO()
        picture.save(file, "PDF", resolution=page.wear.dpi, **({} if page.wear.is_bilevel else {"quality": 70}))
        pdf.import_pages(pdfium.PdfDocument(file))
    pdf.save(path)
