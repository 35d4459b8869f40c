"""The command that runs a range of seeds."""

import argparse
import os
import shlex
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

from executor import BuildError, Configuration
from executor.configuration import parse_order

from fuzz import configurations
from fuzz.features import ALL, NEED_THE_PLUGIN, Feature, Features
from fuzz.program import Program, generate
from fuzz.reduce import reduce
from fuzz.seeds import chosen_seeds, chosen_toolchain, seeded_parser, toolchain_arguments
from fuzz.tree import Node
from fuzz.trial import INVALID, Failure, Trial

Verdict = Literal["ok", "failed"]


def _parser() -> argparse.ArgumentParser:
    parser = seeded_parser("Runs random race-free OpenMP programs as device code, and compares them with the host.")
    add, labels = parser.add_argument, [feature.label for feature in Feature]
    add("--config", action="append", help="a configuration, such as O2+lto+no-spmd, in place of drawn ones")
    add("--draw", type=int, choices=range(1, 9), default=1, metavar="N", help="configurations to draw for each seed")
    add("--add", action="append", default=[], metavar="WORD", help="add a word to every configuration")
    add("--stock", action="store_true", help="draw configurations that do not load the plugin")
    add("--order", action="append", type=parse_order, help="a thread order in place of the two fixed and one seeded")
    add("--without", action="append", default=[], choices=labels, metavar="FEATURE", help="one of: %(choices)s")
    add("--write", type=Path, metavar="DIR", help="write each program to DIR/SEED and run nothing")
    add("--reduce", type=Path, metavar="DIR", help="shrink each program that fails, and write it to DIR/SEED")
    add("--device-filter", metavar="COMMAND", help="pipe the final device IR through a command")
    add("--gpu", default=os.environ.get("OFFLOAD_TEST_GPU"), metavar="ARCH", help="run on a real GPU, such as sm_90")
    add("--bundle", type=Path, metavar="DIR", help="build for --gpu into DIR, to run elsewhere")
    return parser


def _configurations(options: argparse.Namespace, seed: int) -> list[Configuration]:
    names = options.config or configurations.draw(seed, options.draw, stock=options.stock)
    words = [*options.add, *["stock"] * options.stock]
    return [Configuration.parse("+".join(dict.fromkeys([*name.split("+"), *words]))) for name in names]


def _excluded(options: argparse.Namespace, chosen: list[Configuration]) -> Features:
    excluded = {feature for feature in Feature if feature.label in options.without}
    if not all(each.plugin_at_compile for each in chosen):
        excluded |= NEED_THE_PLUGIN
    if any(each.early_runtime for each in chosen):
        excluded.add(Feature.OTHER_FILE)  # each file would get its own copy of the runtime's state
    return frozenset(excluded)


def _replay(options: argparse.Namespace, seed: int, failure: Failure, excluded: Features) -> str:
    command = [sys.argv[0], str(seed), f"--config={failure.configuration.name}"]
    command += sorted(f"--without={feature.label}" for feature in excluded)
    command += [f"--order={order}" for order in options.order or ()]
    given = {"--gpu": options.gpu, "--device-filter": options.device_filter}
    command += [f"{name}={value}" for name, value in given.items() if value]
    return shlex.join(command + toolchain_arguments(chosen_toolchain(options)))


def _shrink(trial: Trial, program: Program, failure: Failure, directory: Path) -> list[Path]:
    def still_fails(dropped: frozenset[Node]) -> bool:
        return any(each.kind == failure.kind for each in trial.failures(program, [failure.configuration], dropped))

    return program.write(directory, reduce(program, still_fails))


def _run_seed(options: argparse.Namespace, seed: int) -> tuple[Verdict, list[str]]:
    """The verdict on a seed, and what to print."""
    chosen = _configurations(options, seed)
    excluded = _excluded(options, chosen)
    program = generate(seed, ALL - excluded)
    if options.write:
        return "ok", [str(path) for path in program.write(options.write / str(seed))]

    orders = options.order or ["ascending", "descending", str(seed)]
    bundle = (options.bundle, f"seed {seed}") if options.bundle else None
    trial = Trial(chosen_toolchain(options), orders, options.gpu, options.device_filter, bundle)
    failures = trial.failures(program, chosen)
    if not failures:
        return "ok", [f"ok seed {seed}: {' '.join(each.name for each in chosen)}"] * options.verbose
    report = []
    for failure in failures:
        report.append(f"FAIL seed {seed}, {failure.configuration.name}, {failure.kind}: {failure.detail}")
        report.append(f"  replay: {_replay(options, seed, failure, excluded)}")
    if options.reduce and failures[0].kind != INVALID:
        files = _shrink(trial, program, failures[0], options.reduce / str(seed))
        report.append(f"  reduced: {shlex.join(map(str, files))}")
    return "failed", report


def main() -> int:
    parser = _parser()
    options = parser.parse_intermixed_args()
    seeds = chosen_seeds(options)
    if options.bundle and not options.gpu:
        parser.error("--bundle needs --gpu")
    if options.gpu and options.device_filter:
        parser.error("--device-filter needs the emulated device, not a GPU")
    try:
        needed = [each for seed in seeds for each in _configurations(options, seed)]
        if not options.write and any(each.loads_plugin for each in needed):
            chosen_toolchain(options).existing_plugin()
    except (ValueError, BuildError) as error:
        parser.error(str(error))

    verdicts: dict[Verdict, list[int]] = {"ok": [], "failed": []}
    with ProcessPoolExecutor(options.jobs) as pool:
        for seed, (verdict, report) in zip(seeds, pool.map(partial(_run_seed, options), seeds), strict=True):
            if report:
                print("\n".join(report), flush=True)
            verdicts[verdict].append(seed)
    if not options.write:
        print(f"{len(verdicts['ok'])} of {len(seeds)} programs {'were built' if options.bundle else 'match the host'}")
    if verdicts["failed"]:
        print("failed seeds:", *verdicts["failed"])
    return 1 if verdicts["failed"] else 0
