"""usage: models_readers.py DATA_SET_FILE PHOTOS MODEL...: holds models against outside readers.

ONNX Runtime gets the pixels that training saw, and `predict` the photos they came from.
"""

import csv
import json
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
from dataset_file import DataSet
from safetensors import safe_open


def check_safetensors(path: str, data: DataSet) -> dict:
    with safe_open(path, "numpy") as file:
        plan = json.loads(file.metadata()["plan"])
        assert json.loads(file.metadata()["class_names"]) == data.about["class_names"]
        first = "stage1.unit0" if "stages" in plan else "stem"
        assert file.get_tensor(f"{first}.filters").shape[:3] == (3, 3, data.about["channels"])
        assert file.get_tensor("classifier.bias").shape == (data.about["classes"],)
        assert 0.5 <= file.get_tensor(f"{first}.variance").min() <= 1.5
    return plan


def check_onnx(path: str, data: DataSet, photos: str) -> float:
    exported = subprocess.check_output(["export", path])
    onnx.checker.check_model(exported, full_check=True)
    session = onnxruntime.InferenceSession(exported)
    metadata = session.get_modelmeta().custom_metadata_map
    assert json.loads(metadata["class_names"]) == data.about["class_names"]
    assert "Lanczos" in metadata["resizing"]
    theirs = session.run(None, {"pixels": data.pixels.astype(np.float32)})[0]
    alone = session.run(None, {"pixels": data.pixels[:1].astype(np.float32)})[0]
    assert np.allclose(alone, theirs[:1], atol=1e-5)
    assert theirs.std(axis=0).max() > 1e-3, "the network ignores its input"

    printed = subprocess.check_output(["predict", "--all", path, photos], text=True)
    rows = {row[0]: row[1:] for row in csv.reader(printed.splitlines())}
    ours = [rows[f"{photos}/{source}"] for source in data.sources]
    assert [row[0] for row in ours] == [data.about["class_names"][c] for c in theirs.argmax(axis=1)]
    return float(np.abs(np.array([row[2:] for row in ours], float) - theirs).max())


def main(data_path: str, photos: str, *models: str) -> None:
    data = DataSet(data_path)
    heads = {check_safetensors(path, data).get("dense", 0) > 0 for path in models}
    assert heads == {False, True}, "the sample lacks a kind of head"
    worst = max(check_onnx(path, data, photos) for path in models)
    print(f"largest difference: {worst:.1e}")
    assert worst < 1e-4


main(*sys.argv[1:])
