"""Optuna on a fitness table, as the peer in `make compare`. Writes its runs as `replay` does.

As for our own methods, only different genomes count as trainings, and repeats are free.
"""

import argparse
import csv
import random
import warnings
from pathlib import Path

import optuna

# A sampler that keeps repeating itself is stopped, and keeps its last regret.
MOST_TRIALS_A_TRAINING = 20
NSGA_POPULATION = 10  # on these budgets it does better than 20, and than the default of 50

Table = dict[str, tuple[float, float]]


def read_table(path: Path) -> Table:
    """Each genome's accuracy as a fraction and its parameters, from a clean CSV."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    whole = 100 if any(float(row["accuracy"]) > 1 for row in rows) else 1
    return {
        row["genome"]: (
            float(row["accuracy"]) / whole,
            float(row.get("parameters") or row.get("params") or 0),
        )
        for row in rows
    }


def new_study(pareto: bool, seed: int) -> optuna.Study:
    if pareto:
        sampler = optuna.samplers.NSGAIISampler(population_size=NSGA_POPULATION, seed=seed)
        return optuna.create_study(directions=["maximize", "minimize"], sampler=sampler)
    sampler = optuna.samplers.TPESampler(multivariate=True, seed=seed)
    return optuna.create_study(direction="maximize", sampler=sampler)


def search(table: Table, pareto: bool, seed: int, trainings: int, noise: float) -> dict[str, float]:
    """The different genomes tried, in order, with the fitness that the sampler was told."""
    genes = {
        f"gene{place}": optuna.distributions.CategoricalDistribution(sorted(set(symbols)))
        for place, symbols in enumerate(zip(*table, strict=True))
    }
    study = new_study(pareto, seed)
    rng = random.Random(seed)
    seen: dict[str, float] = {}
    for _ in range(MOST_TRIALS_A_TRAINING * trainings):
        trial = study.ask(genes)
        genome = "".join(trial.params[name] for name in genes)
        accuracy, parameters = table[genome]
        fitness = seen.setdefault(genome, accuracy + rng.gauss(0, noise))
        study.tell(trial, [fitness, parameters] if pareto else fitness)
        if len(seen) == min(trainings, len(table)):
            break
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--objective", choices=["accuracy", "pareto"], default="accuracy")
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--trainings", type=int, default=200)
    parser.add_argument("--noise", type=float, default=0, help="in points of accuracy")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)

    table = read_table(options.table)
    pareto = options.objective == "pareto"
    method = "optuna-nsga2" if pareto else "optuna-tpe"
    lines = ["method,seed,training,genome,fitness\n"]
    for seed in range(1, options.seeds + 1):
        seen = search(table, pareto, seed, options.trainings, options.noise / 100)
        for training, (genome, fitness) in enumerate(seen.items(), start=1):
            lines.append(f"{method},{seed},{training},{genome},{fitness:.15g}\n")
    options.output.write_text("".join(lines))


if __name__ == "__main__":
    main()
