"""Images a second and peak memory, ours beside PyTorch's, on one thread; then on two cores."""

import argparse
import functools
import itertools
import multiprocessing
import os
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import ours
import peer
import torch
from ours import Json

NETWORKS = {"small": "000-000000-0000000000", "middle": ours.PAPER_GENOME}
NETWORKS["large"] = "111-111111-1111111111"
IMAGES = ("28x28x1", "32x32x3", "64x64x3")
SIZES = {"narrow": ours.NARROW_SIZES, "paper": ours.PAPER_SIZES}
TRAINING_BATCH, INFERENCE_BATCH = 128, 32


def random_batch(plan: Json, count: int, setting: peer.Setting) -> torch.Tensor:
    images = torch.randn(count, plan["channels"], plan["height"], plan["width"])
    return images.contiguous(memory_format=setting.layout)


def training_step(plan: Json, setting: peer.Setting) -> Callable[[], object]:
    """On one batch that is already in memory: the peer pays nothing for its data."""
    network = setting.place(peer.network_of(plan))
    optimiser = peer.sgd(list(network.parameters()), 0.01)
    images = random_batch(plan, TRAINING_BATCH, setting)
    labels = torch.randint(plan["classes"], (TRAINING_BATCH,))

    def step() -> None:
        optimiser.zero_grad(set_to_none=True)
        with setting.autocast():
            loss = torch.nn.functional.cross_entropy(network(images), labels, label_smoothing=0.1)
        loss.backward()
        optimiser.step()

    return step


def inference_step(plan: Json, setting: peer.Setting) -> Callable[[], object]:
    network = peer.network_of(plan)
    peer.fold_normalisation(network)
    precision = torch.bfloat16 if setting.bf16 else torch.float32
    network = setting.place(network).to(precision)
    images = random_batch(plan, INFERENCE_BATCH, setting).to(precision)
    return torch.inference_mode()(lambda: network(images).softmax(1))


def time_setting(plan: Json, mode: str, setting: peer.Setting, seconds: float) -> Json:
    peer.keep_freed_memory()
    make, batch = (
        (training_step, TRAINING_BATCH) if mode == "training" else (inference_step, INFERENCE_BATCH)
    )
    speed = batch * peer.calls_per_second(make(plan, setting), seconds)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return {"speed": speed, "megabytes": megabytes, "setting": setting}


def time_peer(plan: Json, mode: str, options: argparse.Namespace) -> list[Json]:
    """Fastest first. Each setting runs in a fork of its own, for its peak memory."""
    results = []
    precisions = (False, True) if peer.has_bf16() and not options.avx2 else (False,)
    for choice in itertools.product(precisions, (False, True)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as fork:
            job = fork.submit(time_setting, plan, mode, peer.Setting(*choice), options.seconds / 2)
            results.append(job.result())
    return sorted(results, key=lambda result: -result["speed"])


def time_ours(plan: Json, options: argparse.Namespace, *arguments: object) -> Json:
    kernels = ["--precision", "fp32", "--kernels", "cpu-avx2"] if options.avx2 else []
    return ours.run_plan("throughput", plan, "--seconds", options.seconds, *kernels, *arguments)


def compare(plan: Json, mode: str, options: argparse.Namespace) -> list[str]:
    flag = ["--inference"] if mode == "inference" else []
    best = time_ours(plan, options, *flag)
    is_fp32 = best["precision"] == "fp32"
    fp32 = best if is_fp32 else time_ours(plan, options, *flag, "--precision", "fp32")
    peers = time_peer(plan, mode, options)
    peer_fp32 = next(result for result in peers if not result["setting"].bf16)
    return [
        f"{best['speed']:.0f} ({best['precision']})",
        f"{peers[0]['speed']:.0f} ({peers[0]['setting']})",
        f"**{best['speed'] / peers[0]['speed']:.2f}x**",
        f"{fp32['speed']:.0f}",
        f"{peer_fp32['speed']:.0f}",
        f"{fp32['speed'] / peer_fp32['speed']:.2f}x",
        f"{best['megabytes']:.0f}",
        f"{peers[0]['megabytes']:.0f}",
    ]


def print_comparison(mode: str, options: argparse.Namespace) -> None:
    every_row = itertools.product(SIZES, IMAGES, NETWORKS)
    rows = [row for row in every_row if is_picked(options.only, {mode, *row})]
    if rows:
        speeds = ["ours", "PyTorch", "ratio", "ours fp32", "PyTorch fp32", "ratio"]
        columns = ["widths", "image", "network", *speeds, "our MB", "PyTorch MB"]
        ours.print_heading(f"{mode.capitalize()}, in images a second on one thread:", columns)
    for sizes, image, network in rows:
        plan = ours.plan_of(NETWORKS[network], image, SIZES[sizes])
        ours.print_row([sizes, image, network, *compare(plan, mode, options)])


def print_two_cores(options: argparse.Namespace) -> None:
    plan = ours.plan_of(ours.PAPER_GENOME)

    def speed(threads: int) -> float:
        longer = ["--seconds", 3 * options.seconds]
        return time_ours(plan, options, "--threads", threads, *longer)["speed"]

    speeds = {"one job": speed(1), "one job on two threads": speed(2)}
    with ThreadPoolExecutor() as pool:
        speeds["two jobs"] = sum(pool.map(speed, (1, 1)))
    title = "Training the middle network at the paper's widths on 32x32x3:"
    ours.print_heading(title, ["", "images a second", "ratio"])
    for name, value in speeds.items():
        ours.print_row([name, f"{value:.0f}", f"{value / speeds['one job']:.2f}x"])


def print_peak(options: argparse.Namespace) -> None:
    """What the core can do: a convolution so wide that nothing but arithmetic counts."""
    channels, side, count = 512, 32, 4
    flops = 2 * 9 * channels**2 * side**2 * count
    ours.print_heading("PyTorch's convolution of 512 channels, on one thread:", ["", "GFLOP/s"])
    for dtype in (torch.float32, torch.bfloat16)[: 1 + (peer.has_bf16() and not options.avx2)]:
        layout = {"dtype": dtype, "memory_format": torch.channels_last}
        layer = torch.nn.Conv2d(channels, channels, 3, padding=1).to(**layout).requires_grad_(False)
        images = torch.randn(count, channels, side, side).to(**layout)
        speed = peer.calls_per_second(functools.partial(layer, images), options.seconds)
        ours.print_row([dtype, f"{speed * flops / 1e9:.0f}"])


def is_picked(words: list[str], row: set[str]) -> bool:
    return set(words) <= row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="words that a row must have, or 'cores' or 'peak'")
    parser.add_argument("--seconds", type=float, default=1.5, help="of each of our measurements")
    parser.add_argument("--avx2", action="store_true", help="hold both sides to AVX2 and fp32")
    options = parser.parse_args()
    known = {"training", "inference", "cores", "peak", *SIZES, *IMAGES, *NETWORKS}
    if not set(options.only) <= known:
        parser.error(f"rows are picked by these words: {' '.join(sorted(known))}")
    if options.avx2:
        os.environ.update(ATEN_CPU_CAPABILITY="avx2", ONEDNN_MAX_CPU_ISA="AVX2")
        os.environ.update(MKL_ENABLE_INSTRUCTIONS="AVX2")
    torch.set_num_threads(1)
    peer.sgd([torch.nn.Parameter(torch.empty(1))], 1)  # Its imports are then shared by the forks.
    print(f"{ours.processor()}{', held to AVX2' * options.avx2}; PyTorch {torch.__version__}")
    print("Networks: " + ", ".join(f"{name} `{genome}`" for name, genome in NETWORKS.items()))
    for mode in ("training", "inference"):
        print_comparison(mode, options)
    if is_picked(options.only, {"cores"}) and ours.CORES > 1:
        print_two_cores(options)
    if is_picked(options.only, {"peak"}):
        print_peak(options)


if __name__ == "__main__":
    main()
