"""usage: photos_pillow.py CHECK FOLDER: holds imported pictures against Pillow."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from dataset_file import DataSet
from PIL import Image, ImageOps

SIDE = 32


def imported(folder: Path) -> DataSet:
    command = ["import", "--size", str(SIDE), str(folder)]
    return DataSet(subprocess.check_output(command, text=True).strip())


def scene(seed: int) -> Image.Image:
    blobs = np.random.default_rng(seed).integers(0, 256, (5, 6, 3), np.uint8)
    return Image.fromarray(blobs).resize((180, 120), Image.Resampling.BICUBIC)


def make_classes(folder: Path, count: int) -> None:
    for label, name in enumerate("ab"):
        (folder / name).mkdir(parents=True)
        for index in range(count):
            scene(1000 * label + index + 1).save(folder / name / f"{index}.png")


def by_the_rule(picture: Image.Image) -> np.ndarray:
    """The resizing rule of docs/models.md."""
    upright = ImageOps.exif_transpose(picture).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    return np.asarray(flat.resize((SIDE, SIDE), Image.Resampling.LANCZOS), float)


def assert_close(data: DataSet, source: str, expected: np.ndarray, tolerance: float) -> None:
    error = np.abs(data.picture(source) - expected).mean()
    assert error < tolerance, f"{source} is off by {error:.1f} levels"


def formats(folder: Path) -> None:
    make_classes(folder, 4)
    colour = scene(0)
    grey, clear = colour.convert("L"), colour.convert("RGBA")
    clear.paste((0, 0, 0, 0), (0, 0, 90, 120))
    for name in ("x.JPG", "x.webp", "x.bmp", "x.gif", "x.tiff", "x.ppm"):
        colour.save(folder / "a" / name)
    colour.save(folder / "a/no extension", "PNG")
    colour.save(folder / "a/misnamed.jpg", "PNG")
    colour.save(folder / "a/progressive.jpeg", progressive=True)
    for name, profile in (("grey", b"GRAY"), ("damaged", b"RGB ")):
        colour.save(folder / f"a/{name} profile.jpg", icc_profile=bytes(16) + profile + bytes(200))
    grey.save(folder / "a/grey.jpg")
    clear.save(folder / "a/alpha.png")
    clear.convert("LA").save(folder / "a/grey alpha.png")
    exif = Image.Exif()
    for orientation in range(1, 9):
        exif[0x112] = orientation
        colour.save(folder / f"a/turned {orientation}.jpg", exif=exif)
    expected = {f"a/{path.name}": by_the_rule(Image.open(path)) for path in folder.glob("a/*")}
    for name in ("a/16 bits.png", "a/16 bits.tif"):
        Image.fromarray(np.asarray(grey, np.uint16) * 257).save(folder / name)
        expected[name] = by_the_rule(grey)
    colour.convert("CMYK").save(folder / "a/cmyk.jpg")

    data = imported(folder)
    for source, pixels in expected.items():
        assert_close(data, source, pixels, 3)
    # Pillow converts CMYK without a colour profile.
    assert_close(data, "a/cmyk.jpg", by_the_rule(colour), 30)


def samples(folder: Path) -> None:
    data = imported(folder)
    pictures = [path for path in folder.glob("*/*") if not path.name.startswith("LICENSE")]
    assert sorted(data.sources) == sorted(str(path.relative_to(folder)) for path in pictures)
    upright = by_the_rule(Image.open(folder / "exif-orientation/Landscape_1.jpg"))
    for orientation in range(1, 9):  # each shows its own number
        assert_close(data, f"exif-orientation/Landscape_{orientation}.jpg", upright, 5)
    for source in data.sources:
        if source.endswith((".bmp", ".gif", ".webp", ".ppm")):
            assert_close(data, source, by_the_rule(Image.open(folder / source)), 6)


{check.__name__: check for check in (formats, samples)}[sys.argv[1]](Path(sys.argv[2]))
