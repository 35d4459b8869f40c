"""Static counts from the workloads' linked images."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .image import Usage, read_kernels, total
from .process import progress
from .report import judged, ratio, table
from .toolchain import AMD, BARE, NVIDIA, PLUGIN, STOCK, UNLOWERED, Toolchain, Variant
from .workloads import Workload

METRICS = {
    "barriers": "Barriers",
    "shared_accesses": "Shared loads and stores",
    "generic_accesses": "Generic loads and stores",
    "shared_bytes": "Shared bytes",
    "registers": "Registers",
    "scratch": "Scratch bytes",
}
TARGETS = {
    AMD: {
        UNLOWERED: {"barriers": 0.75, "shared_accesses": 0.70, "registers": 1.0, "scratch": 1.0},
        PLUGIN: {"barriers": 0.50, "shared_accesses": 0.60, "registers": 0.90, "scratch": 1.0},
    },
    NVIDIA: {UNLOWERED: {"registers": 1.0}, PLUGIN: {"registers": 1.0}},
}
"""The most that a sum may be, as a share of stock's."""

Counts = Mapping[Workload, Mapping[Variant, Usage]]


def _measure_one(toolchain: Toolchain, source: Path, architecture: str, variant: Variant, directory: Path) -> Usage:
    name = "-".join([source.stem, architecture, variant.label.strip("`")])
    executable = toolchain.build(source, architecture, variant, directory / name)
    return total(read_kernels(toolchain, toolchain.extract_image(executable, architecture), architecture).values())


def measure(toolchain: Toolchain, workloads: Sequence[Workload], architecture: str, directory: Path) -> Counts:
    counts = {}
    for workload in workloads:
        progress(f"counts: {workload.name} for {architecture}")
        counts[workload] = {
            variant: _measure_one(toolchain, source, architecture, variant, directory)
            for variant, source in workload.sources().items()
        }
    return counts


def summed(counts: Counts, variant: Variant) -> Usage:
    return total(each[variant] for each in counts.values())


def _side_by_side(label: str, usages: Sequence[Usage]) -> list[str]:
    return [label, *(" / ".join(f"{getattr(usage, metric):,}" for usage in usages) for metric in METRICS)]


def _details(counts: Counts, variants: Sequence[Variant], sums: Mapping[str, Counts]) -> str:
    rows = [_side_by_side(workload.name, [each[v] for v in variants]) for workload, each in counts.items()]
    rows += [_side_by_side(f"**{label}**", [summed(group, v) for v in variants]) for label, group in sums.items()]
    caption = f"Each cell is {' / '.join(variant.label for variant in variants)}."
    return f"{caption}\n\n{table(['Workload', *METRICS.values()], rows)}"


def _shares(counts: Counts, targets: Mapping[Variant, Mapping[str, float]]) -> Iterator[list[str]]:
    stock = summed(counts, STOCK)
    for metric, title in METRICS.items():
        theirs = getattr(stock, metric)
        row = [title, f"{theirs:,}"]
        for variant in (UNLOWERED, PLUGIN):
            ours, most = getattr(summed(counts, variant), metric), targets[variant].get(metric)
            row += [f"{ours:,}", ratio(ours, theirs) if most is None else judged(ours, theirs, most)]
        yield row


def render(counts: Counts, architecture: str) -> str:
    core = {workload: each for workload, each in counts.items() if workload.core}
    twins = {workload: each for workload, each in counts.items() if BARE in each}
    groups = {f"All {len(counts)}": counts}
    if 0 < len(core) < len(counts):
        groups[f"The first {len(core)}"] = core
    columns = [STOCK.label, UNLOWERED.label, "of stock", PLUGIN.label, "of stock"]
    parts = [f"### {architecture}"]
    parts += (
        table([f"{name}, summed", *columns], _shares(each, TARGETS[architecture])) for name, each in groups.items()
    )
    parts.append(_details(counts, (STOCK, UNLOWERED, PLUGIN), {}))
    if twins:
        parts.append("Beside hand-written code. " + _details(twins, (STOCK, PLUGIN, BARE), {"Sum": twins}))
    return "\n\n".join(parts)
