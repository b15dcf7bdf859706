"""Holds the wilcoxon tool against SciPy on seeded samples with ties, zeros and small n."""

import json
import subprocess
import sys

import numpy as np
from scipy import stats

TOLERANCE = 1e-9


def largest_difference(tool: str, first: np.ndarray, second: np.ndarray) -> float:
    rows = "".join(f"{a},{b}\n" for a, b in zip(first, second, strict=True))
    ours = json.loads(subprocess.check_output([tool, "-"], input=rows, text=True))
    differences = np.round(first - second, 10)
    differences = differences[differences != 0]
    exact = len(differences) <= 50 and len(set(abs(differences))) == len(differences)
    normal = stats.wilcoxon(differences, method="approx", alternative="greater")
    p = stats.wilcoxon(differences, method="exact" if exact else "approx").pvalue
    return max(
        abs(ours["n"] - len(differences)),
        abs(ours["w_plus"] - normal.statistic),
        abs(ours["z"] - normal.zstatistic),
        abs(ours["p"] - p),
    )


def main() -> None:
    random = np.random.default_rng(1)
    samples = [
        np.round(random.normal([[0.6], [0.5]], 0.3, (2, count)), decimals)
        for count in (1, 2, 3, 5, 8, 13, 25, 50, 51, 400)
        for decimals in (0, 1, 2, 8)
        for _ in range(3)
    ]
    samples = [sample for sample in samples if any(sample[0] != sample[1])]
    worst = max(largest_difference(sys.argv[1], *sample) for sample in samples)
    print(f"{len(samples)} samples; the largest difference from SciPy is {worst:.1e}")
    sys.exit(int(worst > TOLERANCE))


if __name__ == "__main__":
    main()
