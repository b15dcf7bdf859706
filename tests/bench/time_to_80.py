"""The training time to 80% on CIFAR-10's validation split: ours, and PyTorch's one-cycle SGD.

A cycle is fitted to its length, so each length is a training of its own. Each side climbs a ladder
of lengths until two rungs enclose the target, and its time is interpolated between those.
"""

import argparse
from collections.abc import Callable

import ours
import peer
import recipes
import torch
from ours import Json

RUNG = 1.25


def time_to(target: float, epochs: float, train: Callable[[float], Json]) -> float:
    previous = train(epochs)
    factor = RUNG if previous["accuracy"] < target else 1 / RUNG
    for _ in range(12):
        epochs *= factor
        current = train(round(epochs, 3))
        if (current["accuracy"] < target) != (previous["accuracy"] < target):
            share = (target - previous["accuracy"]) / (current["accuracy"] - previous["accuracy"])
            return previous["seconds"] + share * (current["seconds"] - previous["seconds"])
        previous = current
    raise SystemExit("no two lengths enclosed the target")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", type=float, default=0.8)
    parser.add_argument("--rates", type=float, nargs="+", default=[0.03], help="the peer's peaks")
    parser.add_argument("--our-epochs", type=float, default=0.6, help="our first rung")
    parser.add_argument("--peer-epochs", type=float, default=2, help="the peer's first rung")
    options = parser.parse_args()
    torch.set_num_threads(ours.CORES)
    journal, path = ours.Journal("bench-time-to-80"), ours.data_set_file("cifar10")
    plan, setting = ours.plan_of(ours.PAPER_GENOME), recipes.fastest_setting()

    def train_peer(epochs: float, rate: float) -> Json:
        torch.manual_seed(1)
        data = recipes.Data(path)
        trainer = recipes.Trainer(peer.network_of(plan, 0), recipes.Recipe(rate=rate), setting)
        seconds = trainer.fit(data.training, epochs=epochs)
        return {"seconds": seconds, "accuracy": trainer.accuracy(data.validation)}

    def rung(side: str, epochs: float, train: Callable[[], Json]) -> Json:
        result = journal.once(f"{side}; {epochs} epochs; {ours.CORES} threads", train)
        ours.print_row([side, epochs, f"{result['seconds']:.1f}", f"{result['accuracy']:.2%}"])
        return result

    def our_rung(epochs: float) -> Json:
        return rung("ours", epochs, lambda: ours.run_plan("fit", plan, "--epochs", epochs, path))

    def peer_rung(epochs: float) -> Json:
        results = [
            rung(f"PyTorch, {setting}, rate {rate}", epochs, lambda r=rate: train_peer(epochs, r))
            for rate in options.rates
        ]
        return max(results, key=lambda result: result["accuracy"])

    title = f"{ours.processor()}, {ours.CORES} threads; PyTorch {torch.__version__}"
    ours.print_heading(title, ["", "epochs", "seconds", "validation top-1"])
    our_time = time_to(options.target, options.our_epochs, our_rung)
    peer_time = time_to(options.target, options.peer_epochs, peer_rung)
    print(f"\nTo {options.target:.0%}: ours {our_time:.1f} s, PyTorch {peer_time:.1f} s", end=", ")
    print(f"{peer_time / our_time:.1f}x.")


if __name__ == "__main__":
    main()
