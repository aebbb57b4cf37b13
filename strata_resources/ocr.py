"""The text recogniser that rapidocr ships, run directly: its detector and its padding cost most of its time."""

import string
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strata_resources.errors import StrataError

SOURCES = (Path(__file__), Path(__file__).with_name("quantising.py"))  # what it reads depends on these
LINE_HEIGHT = 48  # pixels, fixed by the model


class Letter(NamedTuple):
    text: str
    position: float  # near its middle, as a share of the line's width
    confidence: float
    rival: float = 0  # the chance that it is another digit


def read_line(line: NDArray[np.uint8], *, quick: bool) -> list[Letter]:
    """The letters and spaces of one grey line of dark text, LINE_HEIGHT pixels high.

    A quick reading uses rounded weights, and takes two fifths of the time.
    """
    session, alphabet, digits = _model(quick)
    pixels = np.repeat((line.astype(np.float32) / 127.5 - 1)[None, None], 3, axis=1)
    steps = session.run(None, {session.get_inputs()[0].name: pixels})[0][0]
    best = steps.argmax(axis=1)
    # The model gives a symbol for each step along the line. A run of one symbol is one letter; symbol 0 is none.
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    letters = []
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        if symbol := best[start]:
            chances = steps[start + steps[start:end, symbol].argmax()]
            rival = max(chances[digit] for digit in digits if digit != symbol)
            letters.append(
                Letter(alphabet[symbol], (start + end) / 2 / len(best), float(chances[symbol]), float(rival))
            )
    return letters


@cache
def model_file() -> Path:
    folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    if not (found := sorted(folder.glob("*_rec_*.onnx"))):
        raise StrataError(f"OCR's model is missing from {folder}. Reinstall rapidocr")
    return found[-1]


@cache
def _model(quick: bool) -> tuple[Any, list[str], list[int]]:
    import onnxruntime

    from strata_resources.quantising import quantised

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages run in parallel instead
    options.add_session_config_entry("optimization.enable_gelu_approximation", "1")
    model = quantised(model_file()) if quick else model_file()
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    alphabet = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    return session, alphabet, [alphabet.index(digit) for digit in string.digits]
