"""Judges what a build did against the reference's output and against the same build without the plugin.

Kernels are judged one by one, so that stock being wrong in one kernel says nothing about those before it. Nothing after
a build's first wrong kernel counts: a fault ends the run, and a wrong device global spreads.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from executor import BuildError, Configuration, Launch, Result

from fuzz.kernels import TEAM_SIZES
from fuzz.limits import SlowBuildError

INVALID = "invalid-program"
BUILD = "build"
SLOW_BUILD = "slow-build"
WRONG_TOO = "wrong too"


@dataclass(frozen=True)
class Failure:
    configuration: Configuration
    kind: str  # one word
    detail: str
    stock: str = ""  # for a wrong result with the plugin, what stock's is
    excused: bool = False

    @property
    def label(self) -> str:
        """What the summary counts. A reduced program must fail with the same."""
        return f"{self.kind} where stock is {self.stock}" if self.stock else self.kind


@dataclass(frozen=True)
class Wrong:
    kernel: int  # the first kernel that is wrong, counted in the order of the launches
    kind: str
    detail: str


@dataclass(frozen=True)
class Outcome:
    """What one build did in some thread orders."""

    results: Sequence[Result]
    wrong: Wrong | None

    def is_right(self, kernel: int) -> bool:
        return self.wrong is None or kernel < self.wrong.kernel

    def has_exact_teams(self, name: str) -> bool:
        return not any(f"{name} {TEAM_SIZES} inexact" in result.stdout for result in self.results)


def _lines(output: str, kernel: str) -> list[str]:
    """Each line starts with its kernel. Team sizes are no part of a right result."""
    return [line for line in output.splitlines() if line.startswith(f"{kernel} ") and TEAM_SIZES not in line]


def _workers(launch: Launch, warp: int) -> int:
    """A generic kernel keeps one warp for its main thread, and rounds the rest down to whole warps."""
    return launch.threads if launch.is_spmd else max(1, (launch.threads - warp) // warp * warp)


@dataclass(frozen=True)
class Judge:
    expected: str
    has_stock_files: bool
    has_weak_functions: bool = False
    compares_all: bool = False  # also the configurations that have options, or no plugin
    warp: int = 32
    has_tasks: bool = False

    @property
    def kernels(self) -> list[str]:
        return list(dict.fromkeys(line.split()[0] for line in self.expected.splitlines()))

    def outcome(self, run: Callable[[], Sequence[Result]]) -> Outcome:
        try:
            results = run()
        except BuildError as error:
            return Outcome([], Wrong(0, SLOW_BUILD if isinstance(error, SlowBuildError) else BUILD, str(error)))
        found = filter(None, map(self._first_wrong, results))
        return Outcome(results, min(found, key=lambda wrong: wrong.kernel, default=None))

    def _first_wrong(self, result: Result) -> Wrong | None:
        ended = 0
        for name in self.kernels:
            printed, expected = _lines(result.stdout, name), _lines(self.expected, name)
            if not result.ok and expected[-1] not in printed:
                break
            if printed != expected:
                variables = [line.rpartition(" ")[0] for line in expected if line not in printed]
                return Wrong(ended, "mismatch", f"order {result.order}: differs in {', '.join(variables) or name}")
            ended += 1
        if result.ok:
            return None
        kind = result.fault.kind if result.fault else "exit-status"
        return Wrong(ended, kind, f"order {result.order}: {result.explain()}")

    def failure(self, configuration: Configuration, ours: Outcome, stock: Callable[[bool], Outcome]) -> Failure | None:
        """`stock` runs the twin, in all thread orders or in just the first. It is called only if it can matter."""
        wrong, has_twin = None, self.compares_all or configuration.loads_plugin
        if ours.wrong:
            wrong = Failure(configuration, ours.wrong.kind, ours.wrong.detail)
            if not has_twin:
                return wrong
            twin = stock(True)
            if not twin.wrong or twin.is_right(ours.wrong.kernel):
                return replace(wrong, stock="right")
            wrong = replace(wrong, stock=WRONG_TOO, excused=self._excuses(configuration, ours.wrong, twin.wrong))
            if not wrong.excused:
                return wrong

        # Options trade modes and memory away on purpose.
        trades = configuration.plugin_options and not self.compares_all
        if not has_twin or trades or not self._could_be_better(ours):
            return wrong
        # A race of stock's may show in a later order only, so a loss counts once stock is right in all.
        if not ours.wrong and not self._loss(configuration, ours, stock(False)):
            return None
        return self._loss(configuration, ours, stock(True)) or wrong

    def _excuses(self, configuration: Configuration, ours: Wrong, stock: Wrong) -> bool:
        """The plugin cannot mend code that it has not compiled or that the linker may replace, nor make `openmp-opt` fast."""
        if ours.kind in (BUILD, SLOW_BUILD) and stock.kind != ours.kind:
            return False
        has_other_code = self.has_stock_files or self.has_weak_functions or not configuration.plugin_at_compile
        return ours.kind == SLOW_BUILD or has_other_code

    def _could_be_better(self, ours: Outcome) -> bool:
        launches = [launch for result in ours.results for launch in result.launches]
        exact = all(map(ours.has_exact_teams, self.kernels))
        return not exact or any(launch.mallocs or not launch.is_spmd for launch in launches)

    def _loss(self, configuration: Configuration, ours: Outcome, stock: Outcome) -> Failure | None:
        """The first kernel that is right in both builds, and in which stock does better."""
        for number, name in enumerate(self.kernels):
            if not ours.is_right(number) or not stock.is_right(number):
                break
            if stock.has_exact_teams(name) and not ours.has_exact_teams(name):
                return Failure(configuration, "team-size", f"{name}: only stock gives the threads of `num_threads`")
            if not ours.results[0].launches:
                continue  # a real GPU reports none
            mine, theirs = (outcome.results[0].launches[number] for outcome in (ours, stock))
            both = f"\n  ours: {mine}\n  stock: {theirs}"
            if theirs.is_spmd and not mine.is_spmd:
                return Failure(configuration, "generic", f"{name} is {theirs.mode} with stock{both}")
            if not theirs.is_spmd and theirs.threads <= self.warp < mine.threads:
                continue  # stock has no workers, so its regions never run
            # The runtime allocates for each thread of a nested region, so a larger team may allocate more.
            # Once stock has allocated a thread's state, it runs each region on one thread.
            is_serialized = self.has_tasks or 0 < theirs.allocations < theirs.mallocs
            workers = _workers(mine, self.warp) / (1 if is_serialized else _workers(theirs, self.warp))
            if mine.mallocs > theirs.mallocs * max(1, workers):
                return Failure(configuration, "heap", f"{name} has {mine.mallocs} mallocs, not {theirs.mallocs}{both}")
        return None
