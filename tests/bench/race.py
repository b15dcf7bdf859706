"""Whole job against whole job on CIFAR-10: a search and a final training, within a time.

The peer is Optuna's multivariate TPE with a median pruner over the same connection bits, and gives
half its time to the final training. The other rows show where a difference comes from.
"""

import argparse
import time
import warnings
from collections.abc import Callable

import optuna
import our_recipe
import ours
import peer
import recipes
import torch
from ours import Json

STAGE_BITS = (3, 6, 10)
ROWS = ("ours", "peer", "ours-no-search", "peer-no-search", "peer-our-recipe")
CHECKS = 3
TIMED_IMAGES = 1024

# From a genome, and the images and epochs that it will be trained for.
TrainerMaker = Callable[[str, int, float], recipes.Trainer]


def with_sgd(rate: float) -> TrainerMaker:
    def make(genome: str, _: int, epochs: float) -> recipes.Trainer:
        shift, erased = (4, 8) if epochs >= 30 else (2, 0) if epochs >= 3 else (0, 0)
        recipe = recipes.Recipe(rate=rate, shift=shift, erased=erased)
        network = peer.network_of(ours.plan_of(genome), dropout=0)
        return recipes.Trainer(network, recipe, recipes.fastest_setting())

    return make


def with_our_recipe(path: str) -> TrainerMaker:
    return lambda genome, *length: our_recipe.Trainer(ours.plan_of(genome), path, *length)


def genome_of(trial: optuna.trial.BaseTrial) -> str:
    return "-".join(
        "".join(trial.suggest_categorical(f"{stage}.{bit}", "01") for bit in range(bits))
        for stage, bits in enumerate(STAGE_BITS)
    )


def search(data: recipes.Data, make: TrainerMaker, seconds: float, images: int) -> optuna.Study:
    def fitness(trial: optuna.Trial) -> float:
        trainer, checks = make(genome_of(trial), images, 1), 1
        for done in trainer.run(data.training[:images], epochs=1):
            if done * CHECKS >= checks:
                trial.report(trainer.accuracy(data.validation[: images // 10]), checks)
                checks += 1
                if trial.should_prune():
                    raise optuna.TrialPruned
        return trainer.accuracy(data.validation[: images // 2])

    sampler = optuna.samplers.TPESampler(multivariate=True, seed=1)
    pruner = optuna.pruners.MedianPruner()
    study = optuna.create_study(direction="maximize", sampler=sampler, pruner=pruner)
    study.optimize(fitness, timeout=seconds)
    return study


def peer_job(path: str, make: TrainerMaker, searches: bool, seconds: float, images: int) -> Json:
    start = time.perf_counter()
    torch.manual_seed(1)
    data, genome, trainings = recipes.Data(path), ours.PAPER_GENOME, 0
    if searches:
        study = search(data, make, seconds / 2, images)
        genome, trainings = genome_of(study.best_trial), len(study.trials)
    count = len(data.all_training)
    pace = make(genome, count, 10).fit(data.training[:TIMED_IMAGES], epochs=1) / TIMED_IMAGES
    left = max(1, seconds - (time.perf_counter() - start))
    trainer = make(genome, count, left / pace / count)
    trainer.fit(data.all_training, seconds=left)
    accuracy = trainer.accuracy(data.test, data.mirrors)
    result = {"genome": genome, "trainings": trainings, "test_accuracy": accuracy}
    return {**result, "seconds": time.perf_counter() - start}


def our_training(journal: ours.Journal, data: str, seconds: float) -> Json:
    """For as many epochs as fit into the seconds, by the time that one takes."""
    settings = (f"DATA={data}", f"GENOME={ours.PAPER_GENOME}")
    probe = journal.whole_job("probe", "train", *settings, "EPOCHS=1")
    epochs = 1 + (seconds - probe["seconds"]) / probe["cost"]["final_seconds"]
    return journal.whole_job("train", "train", *settings, f"EPOCHS={max(0.1, epochs):.1f}")


def show(name: str, result: Json) -> None:
    minutes, accuracy = f"{result['seconds'] / 60:.1f}", f"{result['test_accuracy']:.2%}"
    ours.print_row([name, minutes, result.get("trainings", 0), f"`{result['genome']}`", accuracy])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", default="4m", help="our TIME")
    parser.add_argument("--peer-minutes", type=float, default=40)
    parser.add_argument("--trial-images", type=int, default=10000, help="that each trial sees")
    parser.add_argument("--rate", type=float, default=0.03, help="the peak of the peer's cycle")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    options = parser.parse_args()
    torch.set_num_threads(ours.CORES)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    journal, data = ours.Journal("bench-race"), ours.typed("DATA", "cifar10")
    path = ours.data_set_file(data)

    def our_search() -> Json:
        return journal.whole_job("search", "search", f"DATA={data}", f"TIME={options.time}")

    def measure(row: str) -> Json:
        if row == "ours":
            return our_search()
        if row == "ours-no-search":
            return our_training(journal, data, our_search()["seconds"])
        make = with_our_recipe(path) if "our-recipe" in row else with_sgd(options.rate)
        sizes = 60 * options.peer_minutes, options.trial_images
        name = f"{row}; {options.peer_minutes} minutes; {options.trial_images}; {options.rate}"
        return journal.once(name, lambda: peer_job(path, make, "no-search" not in row, *sizes))

    title = f"{ours.processor()}, {ours.CORES} cores; PyTorch {torch.__version__}"
    ours.print_heading(title, ["", "minutes", "networks tried", "genome", "test top-1"])
    for row in options.rows:
        show(row, measure(row))


if __name__ == "__main__":
    main()
