"""Our networks as a PyTorch user would write them, and the settings that make them fast."""

import ctypes
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch
from ours import Json
from torch import Tensor, nn


@dataclass(frozen=True)
class Setting:
    bf16: bool
    channels_last: bool
    device: str = "cpu"

    @property
    def precision(self) -> str:
        return "bf16" if self.bf16 else "fp32"

    @property
    def layout(self) -> torch.memory_format:
        return torch.channels_last if self.channels_last else torch.contiguous_format

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.bf16)

    def place(self, network: nn.Module) -> nn.Module:
        return network.to(self.device, memory_format=self.layout)

    def __str__(self) -> str:
        return f"{self.precision} {'NHWC' if self.channels_last else 'NCHW'}"


def has_bf16() -> bool:
    with open("/proc/cpuinfo") as description:
        return "bf16" in description.read()


def keep_freed_memory() -> None:
    """Stops glibc from unmapping each large tensor, as PyTorch's advice to use tcmalloc does."""
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(mmap_max, 0)
    libc.mallopt(trim_threshold, 2**31 - 1)


def unit(inputs: int, width: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, width, 3, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))


def sum_of(outputs: list[Tensor], units: list[int]) -> Tensor:
    return sum((outputs[u] for u in units[1:]), outputs[units[0]])


class Stage(nn.Module):
    def __init__(self, inputs: int, plan: Json) -> None:
        super().__init__()
        self.sources, self.pooled, width = plan["sources"], plan["pooled"], plan["width"]
        self.units = nn.ModuleList(unit(width if s else inputs, width) for s in self.sources)

    def forward(self, maps: Tensor) -> Tensor:
        outputs: list[Tensor] = []
        for layer, sources in zip(self.units, self.sources, strict=True):
            outputs.append(layer(sum_of(outputs, sources) if sources else maps))
        return nn.functional.max_pool2d(sum_of(outputs, self.pooled), 2)


def network_of(plan: Json, dropout: float = 0.5) -> nn.Sequential:
    widths = [plan["channels"]] + [stage["width"] for stage in plan["stages"]]
    stages = [Stage(inputs, stage) for inputs, stage in zip(widths, plan["stages"], strict=False)]
    dense, pixels = plan["dense"], (plan["height"] >> len(stages)) * (plan["width"] >> len(stages))
    if dense:
        hidden = nn.Linear(pixels * widths[-1], dense)
        head = [nn.Flatten(), hidden, nn.ReLU(inplace=True), nn.Dropout(dropout)]
    else:
        head = [nn.AdaptiveMaxPool2d(1), nn.Flatten()]
    return nn.Sequential(*stages, *head, nn.Linear(dense or widths[-1], plan["classes"]))


def fold_normalisation(network: nn.Module) -> None:
    for module in list(network.eval().modules()):
        if isinstance(module, nn.Sequential) and isinstance(module[0], nn.Conv2d):
            module[0] = nn.utils.fusion.fuse_conv_bn_eval(module[0], module[1])
            module[1] = nn.Identity()


def sgd(parameters: list[nn.Parameter], rate: float) -> torch.optim.SGD:
    fused = {"fused": True} if torch.__version__ >= "2.4" else {}
    return torch.optim.SGD(parameters, rate, 0.9, weight_decay=5e-4, nesterov=True, **fused)


def calls_per_second(call: Callable[[], object], seconds: float) -> float:
    """After a first call, which builds the kernels."""
    call()
    start = time.perf_counter()
    for count in itertools.count(1):
        call()
        if (passed := time.perf_counter() - start) >= seconds:
            return count / passed
    raise AssertionError
