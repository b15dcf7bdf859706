"""Times `import`: on large photos beside Pillow, and on CIFAR-10's size and ten times that."""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

CORES = len(os.sched_getaffinity(0))
PHOTO_SIZE = (4000, 3000)
DIFFERENT_PHOTOS = 20  # the others are hard links to these; neither side gains by that
SIDE = 64
CIFAR_BATCH = 10_000
REPEATS = 5  # a virtual machine's cost of fresh memory varies severalfold


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float = 0

    def __str__(self) -> str:
        memory = f", {self.megabytes:.0f} MB" if self.megabytes else ""
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU{memory}"


def run_import(data: Path, cache: Path) -> Cost:
    start = time.perf_counter()
    command = [f"{os.environ['CROW_BIN']}/import", "--cache", cache, "--size", str(SIDE), data]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)


def on_every_core(work: Callable[[Path], object], paths: list[Path]) -> Cost:
    start, before = time.perf_counter(), os.times()
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("fork")) as pool:
        list(pool.map(work, paths))
    return Cost(time.perf_counter() - start, sum(os.times()[:4]) - sum(before[:4]))


def make_photo(path: Path) -> None:
    """Shapes at several scales and sensor noise, which compress about as a camera's photo does."""
    rng = np.random.default_rng(int(path.stem))
    levels = rng.integers(0, 256, (3, 4, 3), np.uint8)
    for shrink, spread, channels in ((100, 30, 3), (20, 15, 3), (4, 10, 1), (1, 4, 1)):
        width, height = (side // shrink for side in PHOTO_SIZE)
        smooth = np.asarray(Image.fromarray(levels).resize((width, height)), np.int16)
        detail = rng.integers(-spread, spread + 1, (height, width, channels), np.int16)
        levels = (smooth + detail).clip(0, 255).astype(np.uint8)
    Image.fromarray(levels).save(path, quality=92)


def open_and_resize(path: Path) -> bytes:
    return Image.open(path).convert("RGB").resize((SIDE, SIDE)).tobytes()


def draft_and_resize(path: Path) -> bytes:
    picture = Image.open(path)
    picture.draft("RGB", (SIDE, SIDE))
    return picture.convert("RGB").resize((SIDE, SIDE)).tobytes()


def time_photos(folder: Path, count: int) -> None:
    paths = [folder / "photos" / ("even", "odd")[i % 2] / f"{i}.jpg" for i in range(count)]
    for path in paths[:2]:
        path.parent.mkdir(parents=True)
    on_every_core(make_photo, paths[:DIFFERENT_PHOTOS])
    for index, path in enumerate(paths[DIFFERENT_PHOTOS:]):
        path.hardlink_to(paths[index])
    print(f"{count} JPEGs of 12 megapixels and {paths[0].stat().st_size / 1e6:.1f} MB")
    ours = run_import(folder / "photos", folder / "cache")
    print(f"  import: {ours}\n  import again: {run_import(folder / 'photos', folder / 'cache')}")
    for work in (open_and_resize, draft_and_resize):
        theirs = on_every_core(work, paths)
        ratios = f"{theirs.wall / ours.wall:.2f}x our time, {theirs.cpu / ours.cpu:.2f}x our CPU"
        print(f"  Pillow, {work.__name__.replace('_', ' ')}: {theirs}; {ratios}")


def time_cifar(folder: Path, times: int) -> None:
    records = np.random.default_rng(1).integers(0, 256, (CIFAR_BATCH, 3073), np.uint8)
    records[:, 0] %= 10
    data = folder / f"cifar-{times}"
    data.mkdir()
    records.tofile(data / "test_batch.bin")
    for batch in range(1, 6 * times):
        (data / f"data_batch_{batch}.bin").hardlink_to(data / "test_batch.bin")
    costs = []
    for _ in range(REPEATS):
        shutil.rmtree(folder / "cache", ignore_errors=True)
        costs.append(run_import(data, folder / "cache"))
    costs.sort(key=lambda cost: cost.wall)
    print(f"{6 * times * CIFAR_BATCH} images in CIFAR-10's format, {REPEATS} times")
    print(f"  fastest: {costs[0]}\n  median: {costs[REPEATS // 2]}\n  slowest: {costs[-1]}")
    print(f"  import again: {run_import(data, folder / 'cache')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=1000, help="how many; 0 skips them")
    parser.add_argument("--times", type=int, default=10, help="CIFAR-10's size; 0 skips that")
    options = parser.parse_args()
    print(f"cores: {CORES}")
    with tempfile.TemporaryDirectory() as folder:
        if options.photos:
            time_photos(Path(folder), options.photos)
        if options.times:
            time_cifar(Path(folder), 1)
            time_cifar(Path(folder), options.times)


if __name__ == "__main__":
    main()
