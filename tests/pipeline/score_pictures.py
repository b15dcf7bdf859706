"""usage: score_pictures.py FOLDER SEED COUNT...: writes noise that is tinted by its class."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

folder, seed, *counts = sys.argv[1:]
random = np.random.default_rng(int(seed))
for channel, (name, count) in enumerate(zip(["red", "green", "blue"], counts, strict=False)):
    Path(folder, name).mkdir(parents=True, exist_ok=True)
    for number in range(int(count)):
        tint = random.normal(110, 20, 3) + 30 * np.eye(3)[channel]
        pixels = random.normal(tint, 40, (12, 12, 3)).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(Path(folder, name, f"{seed}-{number}.png"))
