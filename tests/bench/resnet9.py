"""A search on photos beside a ResNet-9 from scratch, with the same time, cores and splits."""

import argparse
import functools
import statistics
from pathlib import Path

import ours
import peer
import recipes
import torch
from ours import Json
from torch import Tensor, nn


class Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(peer.unit(width, width), peer.unit(width, width))

    def forward(self, maps: Tensor) -> Tensor:
        return maps + super().forward(maps)


def resnet9(channels: int, classes: int) -> nn.Sequential:
    def halving(inputs: int) -> nn.Sequential:
        return nn.Sequential(peer.unit(inputs, 2 * inputs), nn.MaxPool2d(2))

    body = [halving(64), Residual(128), halving(128), halving(256), Residual(512)]
    head = [nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(512, classes)]
    return nn.Sequential(peer.unit(channels, 64), *body, *head)


def peer_job(path: str, seed: int, seconds: float, rate: float) -> Json:
    torch.manual_seed(seed)
    data = recipes.Data(path)
    recipe = recipes.Recipe(rate=rate, batch=32, mirror=data.mirrors, shift=data.shape[0] // 8)
    network = resnet9(data.shape[2], data.classes)
    trainer = recipes.Trainer(network, recipe, recipes.fastest_setting())
    trainer.fit(data.all_training, seconds=seconds)
    return {"test_accuracy": trainer.accuracy(data.test, data.mirrors)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", default="10m", help="our TIME; the peer gets what we took")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rate", type=float, default=0.01, help="the peak of the peer's cycle")
    options = parser.parse_args()
    photos = ours.typed("DATA", "")
    if not photos:
        parser.error("give make a folder of photos as DATA")
    torch.set_num_threads(ours.CORES)
    journal, rows = ours.Journal("bench-resnet9"), []
    for seed in range(1, options.seeds + 1):
        name = f"{Path(photos).name}-{options.time}-{seed}"
        settings = (f"DATA={photos}", f"TIME={options.time}", f"SEED={seed}")
        found = journal.whole_job(name, "search", *settings)
        job = functools.partial(peer_job, found["file"], seed, found["seconds"], options.rate)
        theirs = journal.once(f"{name}; ResNet-9 at {options.rate}", job)
        rows.append((found["seconds"], found["test_accuracy"], theirs["test_accuracy"]))
    title = f"Test top-1 on {Path(photos).name}; {ours.processor()}, {ours.CORES} cores"
    ours.print_heading(title, ["seed", "seconds", "ours", "ResNet-9"])
    means = tuple(statistics.mean(column) for column in zip(*rows, strict=True))
    for name, (seconds, *accuracies) in [*enumerate(rows, 1), ("mean", means)]:
        ours.print_row([name, f"{seconds:.0f}", *(f"{value:.1%}" for value in accuracies)])


if __name__ == "__main__":
    main()
