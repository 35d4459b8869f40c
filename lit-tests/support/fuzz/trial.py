"""Builds and runs one program: without OpenMP as the reference, as device code, and where it matters with stock."""

import functools
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import executor
from executor import BuildError, Configuration, Result, Toolchain, bundle
from executor.front_ends import is_fortran
from executor.gpu import GpuProgram
from executor.toolchain import run_command

from fuzz.configurations import stock_twin
from fuzz.function import WEAK_ATTRIBUTE
from fuzz.program import Program, Sources
from fuzz.tree import Node
from fuzz.verdict import BUILD, INVALID, Failure, Judge, Outcome

# Random code draws many warnings. The sanitizer traps in place, and so needs no library.
FLAGS = ("-w",)
_REFERENCE_FLAGS = (*FLAGS, "-fsanitize=undefined", "-fsanitize-trap=undefined", "-fuse-ld=lld")

# Real builds for the GPU link with LTO.
_STOCK_ON_GPU = Configuration.parse("O2+lto+stock")


def reference_output(toolchain: Toolchain, sources: Sources, directory: Path) -> str:
    if is_fortran(sources.paths[0]):
        toolchain.run(
            "flang-new", *FLAGS, "-fuse-ld=lld", "-J", directory, *sources.paths, "-o", directory / "reference"
        )
    else:
        driver = "clang++" if sources.paths[0].suffix == ".cpp" else "clang"
        toolchain.run(driver, *_REFERENCE_FLAGS, *sources.paths, "-o", directory / "reference")
    return run_command([str(directory / "reference")])


@dataclass(frozen=True)
class Trial:
    toolchain: Toolchain
    orders: Sequence[str]
    gpu: str | None = None
    device_filter: str | None = None
    bundle: tuple[Path, str] | None = None
    """The bundle that takes the builds for the GPU, which then do not run, and the program's name there."""
    against: Configuration | None = None
    """Stands in for the stock twin of every configuration."""

    def failures(
        self, program: Program, configurations: Sequence[Configuration], dropped: frozenset[Node] = frozenset()
    ) -> list[Failure]:
        """At most one for each configuration. Some may be excused."""
        with tempfile.TemporaryDirectory(prefix="fuzz-") as scratch:
            directory = Path(scratch)
            sources = program.write(directory, dropped)
            try:
                expected = reference_output(self.toolchain, sources, directory)
            except BuildError as error:
                return [Failure(configurations[0], INVALID, str(error))]
            text = "".join(path.read_text() for path in sources.paths)
            warp = self.toolchain.architecture.warp_size
            judge = Judge(
                expected,
                bool(sources.stock),
                WEAK_ATTRIBUTE in text,
                self.against is not None,
                warp,
                "omp task" in text,
            )
            builds = _Builds(self, sources, directory, judge)
            return list(filter(None, map(builds.add_to_bundle if self.bundle else builds.failure, configurations)))


class _Builds:
    """The device builds of one program. Configurations share its host code, its front end and their stock twins."""

    def __init__(self, trial: Trial, sources: Sources, directory: Path, judge: Judge) -> None:
        self._trial = trial
        self._teams = sources.teams
        self._judge = judge
        common = (trial.toolchain, sources.paths, directory, FLAGS)
        self._emulated = executor.Program(*common, stock_sources=sources.stock)
        self._real = GpuProgram(*common, trial.gpu, stock_sources=sources.stock) if trial.gpu else None
        self._image = functools.cache(self._emulated.build)
        self._outcome = functools.cache(self._new_outcome)

    def _new_outcome(self, configuration: Configuration, device_filter: str | None, all_orders: bool) -> Outcome:
        def run() -> list[Result]:
            if self._real and not self._trial.bundle:
                return [self._real.run(self._real.build(configuration), [], executor.Checks.seconds, self._teams)]
            orders = self._trial.orders if all_orders else self._trial.orders[:1]
            return self._emulated.run(self._image(configuration, device_filter), orders, teams=self._teams)

        return self._judge.outcome(run)

    def failure(self, configuration: Configuration) -> Failure | None:
        ours = self._outcome(configuration, self._trial.device_filter, True)
        twin = self._trial.against or stock_twin(configuration)
        return self._judge.failure(configuration, ours, functools.partial(self._outcome, twin, None))

    def add_to_bundle(self, configuration: Configuration) -> Failure | None:
        assert self._real and self._trial.bundle
        # A bundle excuses nothing, so it takes no program whose stock files may make it wrong.
        if self._judge.has_stock_files and (wrong := self._outcome(_STOCK_ON_GPU, None, True).wrong):
            return Failure(_STOCK_ON_GPU, wrong.kind, wrong.detail, excused=True)
        try:
            bundle.add(*self._trial.bundle, self._real, [configuration], [], self._judge.expected, self._teams)
        except BuildError as error:
            return Failure(configuration, BUILD, str(error))
        return None
