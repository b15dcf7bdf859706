"""usage: layouts_numpy.py CHECK PATH: holds imported arrays and deep pictures against NumPy."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from dataset_file import DataSet

COUNT = 48
PICTURES = np.random.default_rng(1).integers(0, 256, (COUNT, 12, 12, 3), np.uint8)
LABELS = np.arange(COUNT) % 12


def imported(path: Path, *options: str) -> DataSet:
    return DataSet(subprocess.check_output(["import", *options, str(path)], text=True).strip())


def groups(path: Path) -> None:
    data = imported(path)
    numbers = [int(Path(source).stem) for source in data.sources]
    assert len({(n % 15, split) for n, split in zip(numbers, data.splits, strict=True)}) == 15


def assert_same(data: DataSet, expected: np.ndarray, names: list[str]) -> None:
    assert data.about["class_names"] == names and len(data.sources) == COUNT
    for source, pixels, label, split in zip(
        data.sources, data.pixels, data.labels, data.splits, strict=True
    ):
        is_test = "test" in source
        index = int(source[source.index("[") + 1 : -1]) + 36 * is_test
        assert label == LABELS[index] and is_test == (split == "test")
        assert np.array_equal(pixels, expected[index].reshape(pixels.shape)), source


def arrays(folder: Path) -> None:
    numbers, words = [str(n) for n in range(12)], [f"crème {n:02}" for n in range(12)]
    opaque = np.concatenate([PICTURES, np.full_like(PICTURES[..., :1], 255)], axis=3)
    for pictures, labels, names, expected in (
        (PICTURES, LABELS, numbers, PICTURES),
        (PICTURES[..., 0], LABELS.astype(np.uint8)[:, None], numbers, PICTURES[..., 0]),
        (PICTURES.transpose(0, 3, 1, 2).copy(), np.eye(12)[LABELS], numbers, PICTURES),
        ((PICTURES / 255).astype(np.float16), LABELS.astype(">i4"), numbers, PICTURES),
        (PICTURES / 127.5 - 1, np.array(words)[LABELS], words, PICTURES),
        ((PICTURES * (4095 / 255)).round().astype(">u2"), LABELS * 1.0, numbers, PICTURES),
        (PICTURES.astype(np.int64), LABELS, numbers, PICTURES),
        (PICTURES > 127, LABELS, numbers, (PICTURES > 127) * 255),
        (opaque, LABELS, numbers, PICTURES),
    ):
        parts = (pictures[:36], labels[:36], pictures[36:], labels[36:])
        keras = dict(zip(("x_train", "y_train", "x_test", "y_test"), parts, strict=True))
        np.savez_compressed(folder / "keras.npz", **keras)
        assert_same(imported(folder / "keras.npz"), expected, names)
    np.savez(
        folder / "medical.npz",
        train_images=np.asfortranarray(PICTURES[:36]),
        train_labels=LABELS[:36],
        test_images=PICTURES[36:],
        test_labels=LABELS[36:],
    )
    assert_same(imported(folder / "medical.npz"), PICTURES, numbers)


def wrong_arrays(folder: Path) -> None:
    for cause, members in (
        ("it needs x_train and y_train", {"arr_0": PICTURES, "arr_1": LABELS}),
        ("not one for each", {"x_train": PICTURES, "y_train": LABELS[1:]}),
        ("x_train[0] is not one class", {"x_train": PICTURES, "y_train": np.ones((COUNT, 3))}),
        ("x_train[1] is not one class", {"x_train": PICTURES, "y_train": LABELS / 2}),
        ("in the shape (pictures,", {"x_train": PICTURES.reshape(COUNT, -1), "y_train": LABELS}),
        ("pickled", {"x_train": PICTURES, "y_train": LABELS.astype(object)}),
    ):
        np.savez(folder / "wrong.npz", **members)
        run = subprocess.run(
            ["import", str(folder / "wrong.npz")], capture_output=True, text=True, check=False
        )
        assert run.returncode == 1 and cause in run.stderr, run.stderr


def save_all(folder: Path, pictures: np.ndarray, suffix: str = "tif", first: int = 0) -> Path:
    from PIL import Image

    for index, values in enumerate(pictures, first):
        (folder / "ab"[index % 2]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(values).save(folder / "ab"[index % 2] / f"{index}.{suffix}")
    return folder


def worst_error(data: DataSet, reference: DataSet) -> float:
    return max(
        np.abs(data.picture(source) - reference.picture(source[:-3] + "tif")).max()
        for source in data.sources
    )


def deep(folder: Path) -> None:
    grey = PICTURES[..., 0]
    eight_bit = save_all(folder / "eight", grey)
    assert "pixel_range" not in imported(eight_bit).about
    for number, (low, high, kind, suffix) in enumerate(
        (
            (0, 1023, np.uint16, "tif"),
            (0, 4095, np.uint16, "png"),
            (0, 65535, np.uint16, "png"),
            (0, 1, np.float32, "tif"),
            (288, 320, np.float32, "tif"),
            (-(2**-20), 2**-20, np.float32, "tif"),
            (-1024, 3072, np.int32, "tif"),
        )
    ):
        values = (low + grey / 255 * (high - low)).astype(kind)
        path = save_all(folder / str(number), values, suffix)
        for size, tolerance in (("12", 0), ("8", 0 if high < 65535 else 6)):
            data = imported(path, "--size", size)
            assert np.allclose(data.about["pixel_range"], [low, high], rtol=1e-12, atol=0)
            error = worst_error(data, imported(eight_bit, "--size", size))
            assert error <= tolerance, (high, size, error)


def range_is_robust(folder: Path) -> None:
    values = (PICTURES[..., 0] / 255).astype(np.float32)
    values[:, 0, :4] = (1e6, np.nan, np.inf, -3.4e38)
    values[0] *= 1000
    data = imported(save_all(folder / "faulty", values))
    assert data.about["pixel_range"] == [0, 1]
    assert list(data.picture("b/1.tif")[0, :4, 0]) == [255, 0, 255, 0]

    save_all(folder / "given/train", values[1:24])
    save_all(folder / "given/test", values[24:] * 100)
    assert imported(folder / "given").about["pixel_range"] == [0, 1]

    # Bright pictures that are drawn for test or validation must not widen the range either.
    values = (PICTURES[..., 0] / 255).astype(np.float32)
    values[:2] *= 100
    save_all(folder / "drawn", values)
    seen = set()
    for seed in range(1, 9):
        data = imported(folder / "drawn", "--seed", str(seed))
        both_train = all(
            data.splits[data.sources.index(name)] == "training" for name in ("a/0.tif", "b/1.tif")
        )
        high = 127 if both_train else 1  # the one brightest picture is passed over
        assert data.about["pixel_range"] == [0, high]
        assert np.abs(data.picture("a/2.tif")[..., 0] - values[2] * 255 / high).max() <= 0.501
        seen.add(both_train)
    assert len(seen) == 2


def mixed_units(folder: Path) -> None:
    shares = (PICTURES[..., 0] / 255).astype(np.float32)
    save_all(folder / "sound", (shares * 4095).astype(np.uint16))
    for name, kind in (("two", np.uint16), ("one", np.float32)):
        save_all(folder / name, shares[:24])
        save_all(folder / name, (shares[24:] * 4095).astype(kind), first=24)


CHECKS = (groups, arrays, wrong_arrays, deep, range_is_robust, mixed_units)
{check.__name__: check for check in CHECKS}[sys.argv[1]](Path(sys.argv[2]))
