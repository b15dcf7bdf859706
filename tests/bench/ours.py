"""Runs our side of a comparison, and keeps and prints the figures."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]

BIN = Path(os.environ.get("CROW_BIN", "build/bin"))
PROGRAMS = BIN.parent / "bench"
CORES = len(os.sched_getaffinity(0))

PAPER_GENOME = "010-011010-1000000010"
PAPER_SIZES = ("32,64,128", 1024)
NARROW_SIZES = ("16,32,64", 256)


def output_of(*command: object, given: bytes = b"") -> bytes:
    words = [str(word) for word in command]
    return subprocess.run(words, input=given, stdout=subprocess.PIPE, check=True).stdout


def plan_of(
    genome: str, image: str = "32x32x3", sizes: tuple[str, int] = PAPER_SIZES, classes: int = 10
) -> Json:
    options = ["--input", image, "--widths", sizes[0], "--dense", sizes[1], "--classes", classes]
    return json.loads(output_of(BIN / "decode", *options, genome))["plan"]


def run_plan(program: str, plan: Json, *arguments: object) -> Json:
    return json.loads(output_of(PROGRAMS / program, *arguments, given=json.dumps(plan).encode()))


def typed(name: str, default: str) -> str:
    """A variable of make's command line."""
    return os.environ.get(f"CROW_SET_{name}", default)


def data_set_file(data: str, *options: object) -> str:
    places = ["--data-dir", typed("DATA_DIR", "data"), "--cache", typed("CACHE", "cache")]
    return output_of(BIN / "import", *places, *options, data).decode().strip()


class Journal:
    """Measurements by name, in a file, so that a long comparison goes on where it stopped."""

    def __init__(self, name: str) -> None:
        self.folder = Path(typed("OUT", f"runs/{name}"))
        self.folder.mkdir(parents=True, exist_ok=True)
        self.path = self.folder / "journal.json"
        self.entries = json.loads(self.path.read_text()) if self.path.exists() else {}

    def whole_job(self, name: str, target: str, *settings: str) -> Json:
        """Times one of our targets from an empty cache, and returns its summary and settings."""

        def run() -> Json:
            folder = self.folder / name
            shutil.rmtree(folder, ignore_errors=True)
            places = [f"OUT={folder}/run", f"CACHE={folder}/cache"]
            places.append(f"DATA_DIR={typed('DATA_DIR', 'data')}")
            inherited = ("MAKE", "MFLAGS", "CROW_")
            environment = {k: v for k, v in os.environ.items() if not k.startswith(inherited)}
            start = time.perf_counter()
            command = ["make", target, *places, *settings]
            subprocess.run(command, env=environment, stdout=sys.stderr, check=True)
            seconds = time.perf_counter() - start
            summary = json.loads((folder / "run/summary.json").read_text())
            data = json.loads((folder / "run/settings.json").read_text())["data"]
            return {**summary, "seconds": seconds, "file": data["file"]}

        return self.once(f"{name}; {' '.join(settings)}", run)

    def once(self, name: str, measure: Callable[[], Json]) -> Json:
        if name not in self.entries:
            self.entries[name] = measure()
            part = self.path.with_suffix(".part")
            part.write_text(json.dumps(self.entries, indent=1))
            part.replace(self.path)
        return self.entries[name]


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    fields = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    flags = fields.get("flags", "").split()
    notable = [flag for flag in ("avx2", "avx512f", "avx512_bf16", "amx_bf16") if flag in flags]
    name = fields.get("model name", os.uname().machine)
    return f"{name} (family {fields.get('cpu family', '?')}; {', '.join(notable)})"


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def print_heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print("|" + "---|" * len(columns), flush=True)
