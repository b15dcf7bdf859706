"""Measures how well `import` finds copies, and how long that takes. docs/splits.md has the figures.

usage: copies.py found IMPORT PHOTOS COPIES DEGREES KEPT SIZE
       copies.py time IMPORT CIFAR_BATCHES COUNT...
"""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "pipeline"))
from dataset_file import DataSet  # noqa: E402


def imported(tool: str, source: Path, *options: str) -> DataSet:
    command = [tool, "--cache", source.parent / "cache", *options, source]
    return DataSet(subprocess.check_output(command, text=True).strip())


def altered(photo: Image.Image, degrees: float, least: float, draw: random.Random) -> Image.Image:
    photo = photo.rotate(draw.uniform(-degrees, degrees), Image.BILINEAR)
    kept = draw.uniform(least, 1)
    left, top = (draw.uniform(0, 1 - kept) * side for side in photo.size)
    photo = photo.crop((left, top, left + kept * photo.width, top + kept * photo.height))
    photo = ImageOps.mirror(photo) if draw.random() < 0.5 else photo
    return ImageEnhance.Brightness(photo).enhance(draw.uniform(0.5, 1.2))


def found(
    scratch: Path, tool: str, photos: str, copies: str, degrees: str, kept: str, size: str
) -> None:
    draw = random.Random(1)
    files = draw.sample(sorted(Path(photos).glob("**/*.jpg")), 200)
    for number, file in enumerate(files):
        photo = Image.open(file)
        photo.thumbnail((128, 128))
        folder = scratch / "photos" / "ab"[number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        for copy in range(int(copies)):
            picture = altered(photo.convert("RGB"), float(degrees), float(kept), draw)
            picture.save(folder / f"{number}.{copy}.jpg")
    data = imported(tool, scratch / "photos", "--size", size)
    origins = np.array([Path(source).name.split(".")[0] for source in data.sources])
    held_out = data.splits != "training"
    leaks = np.isin(origins[held_out], origins[~held_out])
    print(f"{len(set(data.groups))} groups of {len(files)} photos;", end=" ")
    print(f"{leaks.sum()} of {len(leaks)} held-out pictures have a copy in training")


def time(scratch: Path, tool: str, batches: str, *counts: str) -> None:
    files = sorted(Path(batches).glob("data_batch_*.bin"))
    rows = np.concatenate([np.fromfile(file, np.uint8) for file in files]).reshape(-1, 3073)
    for count in map(int, counts):
        images = rows[:count, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        np.savez(scratch / f"{count}.npz", x_train=images, y_train=rows[:count, 0])
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        sizes = np.bincount(imported(tool, scratch / f"{count}.npz").groups)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{count} images: {seconds:.2f} CPU s, {sizes[sizes > 1].sum() / count:.1%} grouped")


with tempfile.TemporaryDirectory() as temporary:
    {"found": found, "time": time}[sys.argv[1]](Path(temporary), *sys.argv[2:])
