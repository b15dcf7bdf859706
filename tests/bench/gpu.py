"""Networks trained an hour on one GPU: ours, eager PyTorch and compiled PyTorch.

Each network is a process of its own, as under make, so start-up and compiling are counted.
"""

import argparse
import functools
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import ours
from ours import Json

PAPER_TRAININGS, PAPER_EPOCHS = 20 * 51, 10


def train_peer(genome: str, path: str, options: argparse.Namespace) -> None:
    import peer
    import recipes
    import torch

    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    data = recipes.Data(path, options.device)
    network, setting = (
        peer.network_of(ours.plan_of(genome)),
        peer.Setting(True, True, options.device),
    )
    trainer = recipes.Trainer(network, recipes.Recipe(batch=128), setting)
    if options.compiled:
        trainer.network = torch.compile(trainer.network, mode="reduce-overhead")
    trainer.fit(data.training, epochs=options.epochs)
    trainer.network = network
    print(trainer.accuracy(data.validation))


def random_genomes(count: int, seed: str) -> list[str]:
    bits = random.Random(seed)
    return ["-".join("".join(bits.choices("01", k=n)) for n in (3, 6, 10)) for _ in range(count)]


def time_jobs(train: Callable[[str], object], jobs: int, rounds: int) -> Json:
    """Each number of jobs has its own networks, so that none is compiled already."""
    genomes, start = random_genomes(jobs * rounds, str(jobs)), time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(train, genomes))
    return {"hourly": 3600 * len(genomes) / (time.perf_counter() - start)}


def compare(path: str, options: argparse.Namespace) -> None:
    backend = "cuda" if options.device == "cuda" else "torch"
    epochs = ["--epochs", options.epochs]
    script = [sys.executable, __file__, *epochs, "--device", options.device, "--one", path]
    sides: dict[str, Callable[[str], object]] = {
        "ours": lambda genome: ours.run_plan(
            "fit", ours.plan_of(genome), "--backend", backend, "--threads", 1, *epochs, path
        ),
        "eager": lambda genome: ours.output_of(*script, genome),
        "compiled": lambda genome: ours.output_of(*script, genome, "--compiled"),
    }
    journal, best = ours.Journal("bench-gpu"), {}
    gpu = ours.output_of("nvidia-smi", "-L").decode() if backend == "cuda" else "No GPU"
    title = f"Networks an hour, at {options.epochs} epochs; {gpu.split(' (')[0]}"
    ours.print_heading(title, ["", *(f"{jobs} at a time" for jobs in options.jobs)])
    for name in options.sides:
        rates = []
        for jobs in options.jobs:
            measure = functools.partial(time_jobs, sides[name], jobs, options.rounds)
            rates.append(journal.once(f"{name}; {jobs} jobs; {options.epochs}", measure)["hourly"])
        ours.print_row([name, *(f"{rate:.0f}" for rate in rates)])
        best[name] = max(rates)
    if (our_best := best.pop("ours", None)) and best:
        hours = PAPER_TRAININGS / our_best * PAPER_EPOCHS / options.epochs
        print(f"\nOurs is {our_best / max(best.values()):.2f}x the better peer.")
        print(f"Projected for one method at the paper's budget: at most {hours:.1f} hours.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=float, default=PAPER_EPOCHS)
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 4, 8], help="at a time")
    parser.add_argument("--rounds", type=int, default=2, help="networks for each job")
    parser.add_argument("--sides", nargs="+", default=["ours", "eager", "compiled"])
    parser.add_argument("--device", default="cuda", help="cpu tries this script without a GPU")
    parser.add_argument("--one", nargs=2, metavar=("FILE", "GENOME"), help="train one peer")
    parser.add_argument("--compiled", action="store_true", help="that one, with torch.compile")
    options = parser.parse_args()
    if options.one:
        train_peer(options.one[1], options.one[0], options)
    else:
        compare(ours.data_set_file(ours.typed("DATA", "cifar10")), options)


if __name__ == "__main__":
    main()
