"""Whole job against whole job on CIFAR-10: a search and a final training, within a time.

The peer is Optuna's multivariate TPE with a median pruner over the same connection bits, and gives
half its time to the final training. The other rows show where a difference comes from.
"""

import argparse
import dataclasses
import functools
import time
import warnings

import optuna
import ours
import peer
import recipes
import torch
from ours import Json

STAGE_BITS = (3, 6, 10)
RECIPES = {"one-cycle SGD": recipes.Recipe()}
RECIPES["Muon from identity filters"] = recipes.Recipe(muon=True, rate=0.02, batch=128)
CHECKS = 3


def trainer_for(genome: str, recipe: recipes.Recipe) -> recipes.Trainer:
    network = peer.network_of(ours.plan_of(genome), dropout=0)
    return recipes.Trainer(network, recipe, recipes.fastest_setting())


def genome_of(trial: optuna.trial.BaseTrial) -> str:
    return "-".join(
        "".join(trial.suggest_categorical(f"{stage}.{bit}", "01") for bit in range(bits))
        for stage, bits in enumerate(STAGE_BITS)
    )


def search(data: recipes.Data, recipe: recipes.Recipe, seconds: float, images: int) -> optuna.Study:
    def fitness(trial: optuna.Trial) -> float:
        trainer, checks = trainer_for(genome_of(trial), recipe), 1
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


def peer_job(
    path: str, recipe: recipes.Recipe, searches: bool, options: argparse.Namespace
) -> Json:
    start, seconds = time.perf_counter(), 60 * options.peer_minutes
    torch.manual_seed(1)
    data, genome, trainings = recipes.Data(path), ours.PAPER_GENOME, 0
    if searches:
        study = search(data, recipe, seconds / 2, options.trial_images)
        genome, trainings = genome_of(study.best_trial), len(study.trials)
    trainer = trainer_for(genome, dataclasses.replace(recipe, shift=2))
    trainer.fit(data.all_training, seconds=max(1, seconds - (time.perf_counter() - start)))
    result = {
        "genome": genome,
        "trainings": trainings,
        "test_accuracy": trainer.accuracy(data.test),
    }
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
    parser.add_argument("--main", action="store_true", help="only the first row of each side")
    options = parser.parse_args()
    torch.set_num_threads(ours.CORES)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    journal, data = ours.Journal("bench-race"), ours.typed("DATA", "cifar10")

    settings = (f"DATA={data}", f"TIME={options.time}")
    rows = {"ours": journal.whole_job("search", "search", *settings)}
    if not options.main:
        rows["ours, no search"] = our_training(journal, data, rows["ours"]["seconds"])
    title = f"{ours.processor()}, {ours.CORES} cores; PyTorch {torch.__version__}"
    ours.print_heading(title, ["", "minutes", "networks tried", "genome", "test top-1"])
    for name, result in rows.items():
        show(name, result)
    usual, with_muon = RECIPES
    peers = [(usual, True), (with_muon, True), (usual, False)]
    for recipe, searches in peers[: 1 if options.main else None]:
        name = f"{'Optuna and PyTorch' if searches else 'PyTorch, no search'}, {recipe}"
        job = functools.partial(peer_job, rows["ours"]["file"], RECIPES[recipe], searches, options)
        show(name, journal.once(f"{name}; {options.peer_minutes} minutes", job))


if __name__ == "__main__":
    main()
