"""Reads a data set file as docs/splits.md lays it out, independently of the C code."""

import json
import struct
from pathlib import Path

import numpy as np

HEADER = struct.Struct("<8sIIQ32s32s32s")
SPLITS = ("training", "validation", "test")


def aligned(offset: int) -> int:
    return -(-offset // 64) * 64


class DataSet:
    def __init__(self, path: str) -> None:
        content = Path(path).read_bytes()
        magic, version, described, noted, *_ = HEADER.unpack_from(content)
        assert magic == b"CROWDATA" and version in (1, 2)
        self.about = json.loads(content[HEADER.size : HEADER.size + described])
        self.splits = np.repeat(SPLITS, [self.about[split] for split in SPLITS])
        shape = (len(self.splits), *(self.about[size] for size in ("height", "width", "channels")))
        start = aligned(HEADER.size + described)
        self.labels = np.frombuffer(content, "<u2", shape[0], start)
        start = aligned(start + self.labels.nbytes)
        self.groups = np.arange(shape[0])
        if version == 2:
            self.groups = np.frombuffer(content, "<u4", shape[0], start)
            start = aligned(start + self.groups.nbytes)
        self.pixels = np.frombuffer(content[start:-noted], np.uint8).reshape(shape)
        self.sources: list[str] = json.loads(content[-noted:])["sources"]

    def picture(self, source: str) -> np.ndarray:
        return self.pixels[self.sources.index(source)].astype(float)
