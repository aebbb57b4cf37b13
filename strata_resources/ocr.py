"""The text recogniser that rapidocr ships, run directly: its detector and its padding cost most of its time."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strata_resources.errors import StrataError

LINE_HEIGHT = 48  # pixels, fixed by the model


class Letter(NamedTuple):
    text: str
    position: float  # near its middle, as a share of the line's width
    confidence: float


def read_line(line: NDArray[np.uint8]) -> list[Letter]:
    """The letters and spaces of one grey line of dark text, LINE_HEIGHT pixels high."""
    session, alphabet = _model()
    pixels = np.repeat((line.astype(np.float32) / 127.5 - 1)[None, None], 3, axis=1)
    steps = session.run(None, {session.get_inputs()[0].name: pixels})[0][0]
    best = steps.argmax(axis=1)
    # The model gives a symbol for each step along the line. A run of one symbol is one letter; symbol 0 is none.
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    return [
        Letter(alphabet[best[start]], (start + end) / 2 / len(best), float(steps[start:end, best[start]].max()))
        for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]


@cache
def model_file() -> Path:
    folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    if not (found := sorted(folder.glob("*_rec_*.onnx"))):
        raise StrataError(f"OCR's model is missing from {folder}. Reinstall rapidocr")
    return found[-1]


@cache
def _model() -> tuple[Any, list[str]]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages run in parallel instead
    session = onnxruntime.InferenceSession(model_file(), options, providers=["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
