"""How the peers train: the usual one-cycle SGD, for some epochs or seconds."""

import json
import math
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy
import ours
import peer
import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Split:
    images: Tensor  # (N, C, H, W), normalised
    labels: Tensor

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Tensor) -> "Split":
        return Split(self.images[rows], self.labels[rows])


class Data:
    """The images and splits of one of our data set files."""

    def __init__(self, path: str, device: str = "cpu") -> None:
        line, _, arrays = ours.output_of(ours.PROGRAMS / "arrays", path).partition(b"\n")
        head = json.loads(line)
        self.shape, self.classes, self.mirrors = head["shape"], head["classes"], head["mirrors"]
        training, validation, test = head["splits"]
        count = training + validation + test
        pixels = numpy.frombuffer(arrays, numpy.uint8, count * math.prod(self.shape))
        labels = numpy.frombuffer(arrays, numpy.uint16, count, pixels.size).astype(numpy.int64)
        images = torch.tensor(pixels).to(device).view(count, *self.shape).float()
        deviation, mean = torch.std_mean(images[: min(training, 5000)], (0, 1, 2))
        images = images.sub_(mean).div_(deviation).permute(0, 3, 1, 2)
        everything = Split(images, torch.tensor(labels).to(device))
        self.training, self.test = everything[:training], everything[training + validation :]
        self.validation = everything[training : training + validation]
        self.all_training = everything[: training + validation]


@dataclass(frozen=True)
class Recipe:
    rate: float = 0.03
    batch: int = 64
    mirror: bool = True
    shift: int = 0
    erased: int = 0
    smoothing: float = 0.1


def fastest_setting() -> peer.Setting:
    """What `make bench` finds on most CPUs."""
    peer.keep_freed_memory()
    return peer.Setting(peer.has_bf16(), channels_last=True)


def augment(images: Tensor, recipe: Recipe) -> Tensor:
    if recipe.mirror:
        chosen = torch.rand(len(images), 1, 1, 1, device=images.device) < 0.5
        images = torch.where(chosen, images.flip(3), images)
    if recipe.shift:
        height, width = images.shape[2:]
        padded = nn.functional.pad(images, [recipe.shift] * 4, "reflect")
        corners = torch.randint(2 * recipe.shift + 1, (len(images), 2)).tolist()
        pairs = zip(padded, corners, strict=True)
        images = torch.stack([one[:, y : y + height, x : x + width] for one, (y, x) in pairs])
    if recipe.erased:
        spans = [side - recipe.erased + 1 for side in images.shape[2:]]
        for one in images:
            y, x = (random.randrange(span) for span in spans)
            one[:, y : y + recipe.erased, x : x + recipe.erased] = 0
    return images


def batches(split: Split, size: int) -> Iterator[Split]:
    while True:
        order = torch.randperm(len(split), device=split.labels.device)
        for first in range(0, len(split) - size + 1, size):
            yield split[order[first : first + size]]


class Trainer:
    def __init__(self, network: nn.Module, recipe: Recipe, setting: peer.Setting) -> None:
        self.network, self.recipe, self.setting = setting.place(network), recipe, setting
        self.optimiser = peer.sgd(list(network.parameters()), recipe.rate)

    def update(self, done: float) -> None:
        """`done` is the share of the training that lies behind."""
        peak = 0.25
        cycle = min(0.04 + 0.96 * done / peak, (1 - done) / (1 - peak))
        self.optimiser.param_groups[0]["lr"] = self.recipe.rate * cycle
        self.optimiser.step()

    def step(self, batch: Split, done: float) -> None:
        images = augment(batch.images, self.recipe).contiguous(memory_format=self.setting.layout)
        with self.setting.autocast():
            logits, smoothing = self.network(images), self.recipe.smoothing
            loss = nn.functional.cross_entropy(logits, batch.labels, label_smoothing=smoothing)
        loss.backward()
        self.update(done)
        self.optimiser.zero_grad(set_to_none=True)

    def run(
        self, split: Split, epochs: float = math.inf, seconds: float = math.inf
    ) -> Iterator[float]:
        """Fits one cycle into the epochs or the seconds, and yields the share done at each step."""
        size, start, done = min(self.recipe.batch, len(split)), time.perf_counter(), 0.0
        for step, batch in enumerate(batches(split, size), 1):
            self.network.train()
            self.step(batch, done)
            done = max(step * size / (epochs * len(split)), (time.perf_counter() - start) / seconds)
            if done >= 1:
                return
            yield done

    def fit(self, split: Split, **budget: float) -> float:
        """Returns the seconds that it took."""
        start = time.perf_counter()
        for _ in self.run(split, **budget):
            pass
        return time.perf_counter() - start

    @torch.no_grad()
    def accuracy(self, split: Split, mirrors: bool = False) -> float:
        """With `mirrors`, each image is averaged with its mirror image, as by our models."""

        def guess(images: Tensor) -> Tensor:
            views = [images, images.flip(3)] if mirrors else [images]
            return sum(self.network(view).float().softmax(1) for view in views).argmax(1)

        self.network.eval()
        size = 64 if self.setting.device == "cpu" else 1024
        with self.setting.autocast():
            guesses = [guess(images) for images in split.images.split(size)]
        return (torch.cat(guesses) == split.labels).float().mean().item()
