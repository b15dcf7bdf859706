"""usage: import_numpy.py FOLDER DATA_SET_FILE: holds an import against NumPy's reading."""

import gzip
import sys
from pathlib import Path

import numpy as np
from dataset_file import DataSet


def read_official(folder: Path, test: bool) -> list[tuple[int, bytes]]:
    if idx := sorted(folder.glob("t10k*" if test else "train-*")):
        images, labels = (gzip.decompress(path.read_bytes()) for path in idx)
        pixels = np.frombuffer(images[16:], np.uint8).reshape(len(labels) - 8, -1)
        return [(label, row.tobytes()) for label, row in zip(labels[8:], pixels, strict=True)]
    size = 3074 if (folder / "train.bin").exists() else 3073
    paths = [path for path in folder.glob("*.bin") if path.name.startswith("test") == test]
    records = np.concatenate([np.fromfile(path, np.uint8) for path in paths]).reshape(-1, size)
    return [(int(row[-3073]), row[-3072:].reshape(3, -1).T.tobytes()) for row in records]


def main(folder: str, path: str) -> None:
    data = DataSet(path)
    for test in (False, True):
        chosen = (data.splits == "test") == test
        pairs = zip(data.labels[chosen].tolist(), data.pixels[chosen], strict=True)
        ours = [(label, image.tobytes()) for label, image in pairs]
        assert sorted(ours) == sorted(read_official(Path(folder), test))
    held = np.bincount(data.labels[data.splits == "validation"])
    assert np.abs(held - np.bincount(data.labels[data.splits != "test"]) / 10).max() <= 1
    training = data.pixels[data.splits == "training"]
    assert np.allclose(training.mean(axis=(0, 1, 2)), data.about["mean"])
    assert np.allclose(training.std(axis=(0, 1, 2)), data.about["deviation"])


main(*sys.argv[1:])
