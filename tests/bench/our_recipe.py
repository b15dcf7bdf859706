"""Our recipe in PyTorch. Its numbers and initial weights come from the trainer's own code."""

import json

import numpy
import ours
import peer
import recipes
import torch
from ours import Json
from torch import Tensor, nn

# The places in tools/lib/network/tensors.h.
FIRST_FILTERS, FILTERS, SCALE, SHIFT, _, _, DENSE, CLASSIFIER, BIAS = range(9)


def orthogonalised(direction: Tensor) -> Tensor:
    x = direction.flatten(1)
    x = x / (x.norm() + 1e-7)
    x = x.bfloat16() if peer.has_bf16() else x
    for _ in range(3):
        gram = x @ x.T
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x.view(direction.shape)


def roles_in(network: nn.Module, weights: Tensor) -> list[tuple[nn.Parameter, int]]:
    """Also starts the units from `weights`. The head starts as ours does by PyTorch's default."""
    layers = {
        kind: [module for module in network.modules() if isinstance(module, kind)]
        for kind in (nn.Conv2d, nn.BatchNorm2d, nn.Linear)
    }
    roles = []
    for convolution, norm in zip(layers[nn.Conv2d], layers[nn.BatchNorm2d], strict=True):
        width, size = norm.num_features, convolution.weight.numel()
        filters, vectors, weights = weights.tensor_split([size, size + 4 * width])
        convolution.weight.data.copy_(filters.view(3, 3, -1, width).permute(3, 2, 0, 1))
        norm.bias.data.copy_(vectors[width : 2 * width])
        first = FILTERS if roles else FIRST_FILTERS
        roles += [(convolution.weight, first), (norm.weight, SCALE), (norm.bias, SHIFT)]
    for linear in layers[nn.Linear]:
        last = linear is layers[nn.Linear][-1]
        roles += [(linear.weight, CLASSIFIER if last else DENSE), (linear.bias, BIAS)]
    return roles


class Trainer(recipes.Trainer):
    """By the rules of tools/lib/train/backend.h."""

    def __init__(self, plan: Json, path: str, images: int, epochs: float) -> None:
        command = [ours.PROGRAMS / "recipe", "--images", images, "--epochs", epochs, path]
        line, _, floats = ours.output_of(*command, given=json.dumps(plan).encode()).partition(b"\n")
        numbers = json.loads(line)
        self.rules = numbers.pop("rules")
        network = peer.network_of(plan, numbers.pop("dropout"))
        super().__init__(network, recipes.Recipe(**numbers), recipes.fastest_setting())
        self.roles = roles_in(network, torch.tensor(numpy.frombuffer(floats, numpy.float32)))
        self.velocities = [torch.zeros_like(weight) for weight, _ in self.roles]

    @torch.no_grad()
    def update(self, done: float) -> None:
        for (weight, role), velocity in zip(self.roles, self.velocities, strict=True):
            rule = self.rules[role]
            rate = rule["rates"][round(done * (len(rule["rates"]) - 1))]
            velocity.mul_(rule["momentum"]).add_(weight.grad)
            direction = weight.grad.add_(velocity, alpha=rule["momentum"])
            if rule["muon"]:
                weight.mul_(len(weight) ** 0.5 / weight.norm())
                weight.sub_(orthogonalised(direction), alpha=rate)
            else:
                weight.mul_(1 - rate * rule["decay"]).sub_(direction, alpha=rate)
