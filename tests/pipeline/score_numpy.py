"""usage: score_numpy.py MODEL PHOTOS: holds `score` against NumPy and SciPy on predict's output."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy.stats import binomtest


def main(model, photos):
    printed = subprocess.check_output(["predict", "--all", model, photos], text=True)
    header, *rows = csv.reader(printed.splitlines())
    names = header[3:]
    labels = np.array([names.index(Path(row[0]).parent.name) for row in rows])
    probabilities = np.array([row[3:] for row in rows], float)
    predicted = np.array([names.index(row[1]) for row in rows])
    right, confidence = predicted == labels, probabilities.max(axis=1)
    assert 0 < right.mean() < 1 and len(set(predicted)) > 1, "the sample is too plain"

    confusion = np.zeros((len(names), len(names)))
    np.add.at(confusion, (labels, predicted), 1)
    with np.errstate(invalid="ignore"):
        recall = confusion.diagonal() / confusion.sum(axis=1)
        precision = confusion.diagonal() / confusion.sum(axis=0)
    bins = np.digitize(confidence, np.linspace(0, 1, 16), right=True)
    expected = {
        "pictures": len(rows),
        "groups": len(rows),
        "accuracy": right.mean(),
        "accuracy_interval": binomtest(int(right.sum()), len(rows)).proportion_ci(method="wilson"),
        "balanced_accuracy": np.nanmean(recall),
        "baseline_accuracy": np.bincount(labels).max() / len(rows),
        "loss": -np.log(probabilities[np.arange(len(rows)), labels]).mean(),
        "calibration_error": sum(
            (bins == b).mean() * abs(right[bins == b].mean() - confidence[bins == b].mean())
            for b in set(bins)
        ),
    }
    assert abs(expected["balanced_accuracy"] - expected["accuracy"]) > 0.01, "classes are even"

    score = json.loads(subprocess.check_output(["score", model, photos]))
    for name, value in expected.items():
        np.testing.assert_allclose(score[name], value, atol=1e-4, err_msg=name)
    assert [each["name"] for each in score["classes"]] == names
    columns = {"count": confusion.sum(axis=1), "precision": precision, "recall": recall}
    for name, values in columns.items():
        found = np.array([each[name] for each in score["classes"]], float)
        np.testing.assert_allclose(found, values, atol=1e-12, err_msg=name)


main(*sys.argv[1:])
