"""What our pass and stock's `openmp-opt` cost in `opt`, beyond a run that only reads and verifies."""

import itertools
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import scale_program, stress_modules
from .process import BenchError, Limits, Run, fastest, own_peak_mib, progress
from .report import ABSENT, judged, ratio, table
from .toolchain import AMD, Toolchain

BASELINE, THEIRS, OURS = "no-op-module", "openmp-opt", "openmp-offload"
TIME_TARGET, MEMORY_TARGET = 1 / 5, 1 / 4
GROWTH_TARGET = 1.2
"""Ten times the input may cost twelve times as much."""
ROUNDS = 50
"""Our extra time is a small difference of two noisy times."""
STRESS_LIMITS = Limits(seconds=60, memory_bytes=8 << 30)


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float

    @classmethod
    def beyond(cls, baseline: Run, run: Run) -> "Cost":
        if baseline.peak_mib <= own_peak_mib():
            raise BenchError("this process has outgrown opt and hides its peak memory; run the part on its own")
        return cls(max(0, run.seconds - baseline.seconds), max(0, run.peak_mib - baseline.peak_mib))

    @classmethod
    def over(cls, statistic: Callable[[list[float]], float], costs: Sequence["Cost"]) -> "Cost":
        return cls(statistic([each.seconds for each in costs]), statistic([each.mib for each in costs]))


def _write(path: Path, pieces: Iterable[str]) -> Path:
    with path.open("w") as file:
        file.writelines(pieces)
    return path


def _opt(toolchain: Toolchain, passes: str, *arguments: str | Path, limits: Limits | None = None) -> Run:
    plugin = [f"-load-pass-plugin={toolchain.plugin}"] if passes == OURS else []
    return toolchain.attempt("opt", *plugin, f"-passes={passes}", *arguments, limits=limits)


def _scale_module(toolchain: Toolchain, kernels: int, directory: Path) -> Path:
    source = _write(directory / f"scale{kernels}.c", scale_program.generate(kernels))
    raw = ["-nogpulib", "--offload-device-only", "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
    toolchain.output("clang", *toolchain.target_flags(AMD), *raw, source, "-o", source.with_suffix(".bc"))
    return source.with_suffix(".bc")


def _our_cost(toolchain: Toolchain, module: Path, repeats: int) -> Cost:
    """The mean over pairs of runs, without the pass and with it."""
    job = partial(_opt, toolchain)
    runs = [[job(passes, module, "-disable-output").checked() for passes in (BASELINE, OURS)] for _ in range(repeats)]
    return Cost.over(statistics.mean, [Cost.beyond(baseline, ours) for baseline, ours in runs])


def _scale_costs(toolchain: Toolchain, sizes: Sequence[int], directory: Path) -> dict[int, tuple[Run, Cost, Cost]]:
    """Sizes take turns, and each turn covers about the same number of kernels. The least time would not do for the
    growth: on a shared host a short run finds a quiet moment, and a long one does not."""
    modules = {kernels: _scale_module(toolchain, kernels, directory) for kernels in sorted(sizes)}
    progress(f"cost: the plugin, {ROUNDS} rounds")
    rounds = [
        {kernels: _our_cost(toolchain, module, min(max(sizes) // kernels, 10)) for kernels, module in modules.items()}
        for _ in range(ROUNDS)
    ]
    costs = {}
    for kernels, module in modules.items():
        progress(f"cost: stock, {kernels} kernels")
        baseline, theirs = (
            fastest(partial(_opt, toolchain, passes, module, "-disable-output")) for passes in (BASELINE, THEIRS)
        )
        ours = Cost.over(statistics.median, [each[kernels] for each in rounds])
        costs[kernels] = baseline, Cost.beyond(baseline, theirs), ours
    return costs


def scaling(toolchain: Toolchain, sizes: Sequence[int], directory: Path) -> str:
    costs = _scale_costs(toolchain, sizes, directory)
    rows = [
        [
            f"{kernels:,}",
            f"{baseline.seconds:.2f} s, {baseline.peak_mib:,.0f} MiB",
            f"{theirs.seconds:.2f} s",
            f"{ours.seconds:.3f} s",
            judged(ours.seconds, theirs.seconds, TIME_TARGET),
            f"{theirs.mib:,.0f} MiB",
            f"{ours.mib:,.1f} MiB",
            judged(ours.mib, theirs.mib, MEMORY_TARGET),
        ]
        for kernels, (baseline, theirs, ours) in costs.items()
    ]
    if len(costs) > 1:
        small, large = min(costs), max(costs)
        (_, theirs_small, ours_small), (_, theirs_large, ours_large) = costs[small], costs[large]
        most = GROWTH_TARGET * large / small
        time = [ratio(theirs_large.seconds, theirs_small.seconds), judged(ours_large.seconds, ours_small.seconds, most)]
        memory = [ratio(theirs_large.mib, theirs_small.mib), judged(ours_large.mib, ours_small.mib, most)]
        rows.append([f"{large:,} over {small:,}", "", *time, "", *memory, ""])
    times, memories = ([f"{what}: stock", f"{what}: plugin", "of stock"] for what in ("Extra time", "Extra memory"))
    return table(["Kernels", "Read and verify", *times, *memories], rows)


def _sites(module: Path) -> int:
    with module.open() as lines:
        return sum("call " in line and "@__kmpc_alloc_shared(" in line for line in lines)


def _stress_cells(toolchain: Toolchain, module: Path) -> Iterator[Sequence[str]]:
    output = module.with_suffix(".out.ll")
    baseline = _opt(toolchain, BASELINE, module, "-S", "-o", output).checked()
    yield [f"{_sites(module):,}"]
    for passes in (THEIRS, OURS):
        run = _opt(toolchain, passes, module, "-S", "-o", output, limits=STRESS_LIMITS)
        # The kernel checks the limit against a coarser clock than the one that it reports.
        if run.status and run.seconds >= 0.95 * STRESS_LIMITS.seconds:
            yield [f"stopped after {STRESS_LIMITS.seconds} s", ABSENT]
        elif run.status and passes == THEIRS:
            yield ["out of memory" if "out of memory" in run.stderr else "crashes", ABSENT]
        else:
            cost = Cost.beyond(baseline, run.checked())
            yield [f"{cost.seconds:.2f} s, {cost.mib:,.0f} MiB", f"{_sites(output):,}"]


def stress(toolchain: Toolchain, size: int, directory: Path) -> str:
    shapes = {
        f"Call chain {size:,} deep": stress_modules.call_chain,
        "The same with a variable in each function": stress_modules.call_chain_with_variables,
        f"One function of {size:,} blocks": stress_modules.long_function,
    }
    rows = []
    for title, generate in shapes.items():
        progress(f"stress: {generate.__name__}")
        module = _write(directory / f"{generate.__name__}.ll", generate(size))
        rows.append([title, *itertools.chain.from_iterable(_stress_cells(toolchain, module))])
    return table(["Input", "Sites", "Stock", "Sites left", "Plugin", "Sites left"], rows)
