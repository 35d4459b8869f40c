"""The benchmark's programs. They are execution tests too, so each is known to be right with the plugin."""

from dataclasses import dataclass
from pathlib import Path

from .toolchain import BARE, PLUGIN, ROOT, STOCK, UNLOWERED, Variant

DIRECTORY = ROOT / "lit-tests/execution/workloads"


@dataclass(frozen=True)
class Workload:
    file: str
    full_scale: int
    """The argument at which it has over a thousand teams."""
    core: bool = False
    """One of the five for which the targets were first set."""

    @property
    def name(self) -> str:
        return Path(self.file).stem

    def sources(self) -> dict[Variant, Path]:
        sources = dict.fromkeys((STOCK, UNLOWERED, PLUGIN), DIRECTORY / self.file)
        twin = DIRECTORY / "bare" / self.file
        return {**sources, BARE: twin} if twin.exists() else sources


WORKLOADS = (
    Workload("batched_gemv.c", 128, core=True),
    Workload("block_prefix_sum.c", 400, core=True),
    Workload("histogram.c", 50_000, core=True),
    Workload("spline_eval.cpp", 200, core=True),
    Workload("tiled_transpose.c", 256, core=True),
    Workload("heat_stencil.c", 40),
    Workload("nbody_tiles.c", 1_000),
    Workload("row_softmax.c", 2_000),
    Workload("sparse_matvec.c", 10_000),
)
