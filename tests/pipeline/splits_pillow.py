"""Makes photos whose copies are known, and checks where `import` puts them."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from dataset_file import SPLITS, DataSet
from PIL import Image, ImageEnhance, ImageOps

FOLDER = Path("photos")


def scene(seed, size=(120, 90)):
    """Clouds with detail at every scale, as photos have."""
    rng = np.random.default_rng(seed)
    layers = [
        Image.fromarray(rng.integers(0, 256, (cells, cells, 3), np.uint8)).resize(
            size, Image.BICUBIC
        )
        for cells in (4, 8, 16, 32)
    ]
    return Image.fromarray(
        np.mean([np.asarray(layer) for layer in layers], axis=0).astype(np.uint8)
    )


def save(picture, name):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    picture.save(FOLDER / name)


def fill(label, seeds):
    for seed in seeds:
        save(scene(seed, (32, 32)), f"{label}/{seed}.png")


def imported(*options):
    done = subprocess.run(
        ["import", "--describe", *options, FOLDER], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    data = DataSet(summary["file"])
    data.summary, data.notices = summary, done.stderr
    data.home = {
        Path(name).stem: str(split) for name, split in zip(data.sources, data.splits, strict=False)
    }
    return data


def moved(before, after):
    return [
        name
        for name in before.home.keys() & after.home.keys()
        if before.home[name] != after.home[name]
    ]


def assert_grouped_by_name(data):
    """A file's name up to its first dot says which scene it shows."""
    scenes = [Path(name).name.split(".")[0] for name in data.sources]
    assert (
        len(set(zip(scenes, data.groups, data.splits, strict=False)))
        == len(set(scenes))
        == len(set(data.groups))
    )


def altered(picture, draw):
    picture = picture.rotate(draw.uniform(-25, 25), Image.BILINEAR)
    kept = draw.uniform(0.8, 1)
    left, top = (draw.uniform(0, 1 - kept) * side for side in picture.size)
    picture = picture.crop((left, top, left + kept * picture.width, top + kept * picture.height))
    picture = ImageOps.mirror(picture) if draw.random() < 0.5 else picture
    picture = picture.rotate(draw.choice((0, 90, 180)), expand=True)
    picture = picture.resize((draw.randint(60, 150), draw.randint(60, 150)))
    return ImageEnhance.Brightness(picture).enhance(draw.uniform(0.5, 1.2))


def copies():
    draw = random.Random(1)
    for seed in range(40):
        for copy in range(5):  # each copy has a label of its own
            save(altered(scene(seed), draw), f"{draw.choice('ab')}/{seed}.{copy}.jpg")
    data = imported()
    assert_grouped_by_name(data)
    validation = data.groups[data.splits == "validation"]
    assert (np.diff(validation) >= 0).all(), "a group's pictures lie side by side"
    one_core = [
        "taskset",
        "-c",
        str(min(os.sched_getaffinity(0))),
        "import",
        "--cache",
        "other",
        FOLDER,
    ]
    assert (
        Path(subprocess.check_output(one_core, text=True).strip()).name
        == Path(data.summary["file"]).name
    )


def many_copies_of_few():
    draw = random.Random(2)
    for seed in range(14):
        picture = scene(seed)
        for copy in range(30):
            save(
                picture if copy < 15 else altered(picture, draw),
                f"{'ab'[seed % 2]}/{seed}.{copy}.jpg",
            )
    assert_grouped_by_name(imported())


def videos():
    """The camera pans so far that a video's last frame shares nothing with its first."""
    for seed, frames in enumerate((40, 14, 18, 20, 20, 20)):
        view = Image.fromarray(
            np.hstack([np.asarray(scene(10 * seed + part)) for part in range(4)])
        )
        for frame in range(frames):
            save(
                view.crop((8 * frame, 0, 8 * frame + 90, 90)),
                f"{'ab'[seed // 3]}/{seed}.{frame}.jpg",
            )
    data = imported()
    assert_grouped_by_name(data)
    assert len(set(zip(data.labels, data.splits, strict=False))) == 6


def fixed_camera():
    draw = random.Random(3)
    for index in range(120):
        part, x, y = scene(index % 2), draw.randrange(110), draw.randrange(80)
        part.paste("white", (x, y, x + 6, y + 4))
        save(part, f"{'ab'[index % 2]}/{index}.png")
    data = imported()
    assert max(Counter(data.groups).values()) < 12 and "look alike" in data.notices
    assert min(data.about[split] for split in SPLITS) >= 4


def given_splits():
    draw = random.Random(4)
    for seed in range(36):
        save(scene(seed), f"{('train', 'val', 'test')[seed % 3]}/{'ab'[seed % 2]}/{seed}.png")
    for seed, split in ((0, "test"), (3, "test"), (1, "test"), (6, "val")):
        save(altered(scene(seed), draw), f"{split}/a/{seed}.copy.jpg")
    data = imported()
    assert [data.about[split] for split in SPLITS] == [12, 13, 15]
    assert [data.summary[key] for key in ("validation_copies", "test_copies", "grouped")] == [
        1,
        3,
        8,
    ]
    assert "3 of 15 test pictures" in data.notices
    marked = {
        name
        for name, group, split in zip(data.sources, data.groups, data.splits, strict=False)
        if data.splits[group] != split
    }
    assert marked == {name for name in data.sources if "copy" in name}


def stay_put():
    """Small and large classes grow and shrink, and their photos are renamed, copied and resized."""
    draw = random.Random(5)
    fill("large", range(100))
    fill("small", range(100, 103))
    first = before = imported()
    for step in range(8):
        fill("small", range(103 + 3 * step, 106 + 3 * step))
        fill("large", range(200 + 5 * step, 205 + 5 * step))
        for path in draw.sample(sorted(FOLDER.glob("large/*.png")), 4):
            ImageOps.mirror(Image.open(path)).save(path.with_suffix(f".mirror{step}.bmp"))
            if draw.random() < 0.5:
                path.unlink()
        after = imported("--size", str(32 - step))
        assert not moved(before, after) and not after.summary["test_copies"]
        before = after
    (FOLDER / "large").rename(FOLDER / "renamed")
    shutil.rmtree("cache/data")
    assert not moved(first, imported())


def without_the_record():
    fill("a", range(150))
    fill("b", range(150, 300))
    before = imported()
    fill("a", range(300, 310))
    for seed in range(150, 160):
        (FOLDER / f"b/{seed}.png").unlink()
    assert not moved(before, imported("--cache", "elsewhere"))
    assert len(moved(before, imported("--seed", "2"))) > 80
    (record,) = Path("cache/splits").glob("*-1")
    record.write_bytes(record.read_bytes()[:-3])
    assert "record of earlier splits" in imported().notices


def bridge():
    """Later frames show that a training and a test photo are of one view."""
    views = [
        Image.fromarray(np.hstack([np.asarray(scene(s)) for s in (seed, 100 + seed)]))
        for seed in range(20)
    ]
    for seed, view in enumerate(views):
        for left in (0, 90):
            save(view.crop((left, 0, left + 90, 90)), f"{'ab'[seed % 2]}/{seed}.{left}.png")
    before = imported()
    seed = next(
        s
        for s in range(20)
        if {before.home[f"{s}.0"], before.home[f"{s}.90"]} == {"training", "test"}
        and sum(
            Path(n).parent.name == "ab"[s % 2] and h == "test"
            for n, h in zip(before.sources, before.splits, strict=False)
        )
        > 1
    )
    for left in range(15, 90, 15):
        save(views[seed].crop((left, 0, left + 90, 90)), f"{'ab'[seed % 2]}/{seed}.{left}.png")
    after = imported()
    assert not moved(before, after) and after.summary["test_copies"] == 1
    assert after.home[f"{seed}.45"] == "training"


def emptied_split():
    fill("a", range(20))
    fill("b", range(20, 40))
    before = imported()
    for path in FOLDER.glob("a/*"):
        if before.home[path.stem] == "test":
            path.unlink()
    after = imported()
    assert [after.home[name] for name in moved(before, after)] == ["test"]
    assert "moved 1 photo" in after.notices


def fixed_files():
    """Files whose pixels depend on no library: photos that need no resizing, and CIFAR-10 files."""
    draw = random.Random(6)
    for index in range(30):
        save(
            Image.frombytes("RGB", (16, 16), draw.randbytes(768)),
            f"{('cat', 'dog', 'dog')[index % 3]}/{index}.png",
        )
    Path("cifar").mkdir()
    Path("cifar/batches.meta.txt").write_text("".join(f"kind{letter}\n" for letter in "abcdefghij"))
    for name in (*(f"data_batch_{n}" for n in range(1, 6)), "test_batch"):
        Path(f"cifar/{name}.bin").write_bytes(
            b"".join(bytes([draw.randrange(10)]) + draw.randbytes(3072) for _ in range(40))
        )


globals()[sys.argv[1]]()
