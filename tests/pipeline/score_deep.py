"""usage: score_deep.py FROM TO [MODEL]: saves pictures with 10 bits, or maps them back to 8.

The way back uses only what the model's ONNX file says.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

source, target, *model = sys.argv[1:]
if model:
    import onnxruntime

    session = onnxruntime.InferenceSession(subprocess.check_output(["export", *model]))
    low, high = json.loads(session.get_modelmeta().custom_metadata_map["pixel_range"])
for path in Path(source).glob("*/*.png"):
    if model:
        levels = (np.asarray(Image.open(path), float) - low) * 255 / (high - low)
        pixels = np.floor(levels.clip(0, 255) + 0.5).astype(np.uint8)
    else:
        pixels = np.asarray(Image.open(path).convert("L"), np.uint16) * 4
    Path(target, path.parent.name).mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(Path(target, path.parent.name, path.name))
