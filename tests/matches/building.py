"""Matching with an embedder that needs no model."""

import re
import zlib

import numpy as np

from strata_assets.matches.decisions import Decisions
from strata_assets.matches.matching import match


class WordEmbedder:
    """Texts are as close as the words that they share, which is roughly how real models rank headers."""

    def embed(self, texts):
        vectors = np.zeros((len(texts), 512), np.float32)
        for row, text in enumerate(texts):
            for word in re.findall(r"\w+", text.lower()) or [""]:
                vectors[row, zlib.crc32(word.encode()) % 512] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def matched(*documents, decisions=(), referee=None):
    return match(documents, Decisions(decision=tuple(decisions)), WordEmbedder(), referee)


def column_id(profile, header):
    return f"{profile.family}.{header.partition(' [')[0]}"


def group_of(matches, profile, header):
    wanted = column_id(profile, header)
    return next(g for g in matches.groups if g.status == "confirmed" and wanted in map(str, g.members))
