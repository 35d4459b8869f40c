"""Kernel times on a real GPU."""

import json
import re
import statistics
from pathlib import Path

from .process import BenchError, progress, run
from .report import ABSENT, ratio, table
from .toolchain import BARE, PLUGIN, STOCK, UNLOWERED, Toolchain, Variant, is_nvidia
from .workloads import WORKLOADS, Workload

TIMER = Path(__file__).with_name("launch_timer.c")
WRAP_LAUNCHES = "-Wl,--wrap=__tgt_target_kernel"
ORIGIN = "timed/origin.json"


def find_gpu(toolchain: Toolchain) -> str | None:
    """The architecture of the first GPU, if there is one."""
    for tool in ("nvptx-arch", "amdgpu-arch"):
        probe = toolchain.attempt(tool)
        if not probe.status and probe.stdout.split():
            return probe.stdout.split()[0]
    return None


def kernel_seconds(executable: Path, scale: int) -> float:
    """Runs a workload that is linked with the timer, and sums the median of each of its launches."""
    done = run([executable, str(scale)], {"OMP_TARGET_OFFLOAD": "mandatory"}).checked()
    launches = re.findall(r"^launch seconds: (.+)$", done.stderr, re.MULTILINE)
    if done.stdout != "ok\n" or not launches:
        raise BenchError(f"{done.command} did not launch a kernel and print ok:\n{done.stdout}{done.stderr}")
    return sum(statistics.median(map(float, launch.split())) for launch in launches)


def name_gpu(architecture: str) -> str:
    if not is_nvidia(architecture):
        return f"{architecture} GPU"
    names = run(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]).checked().stdout
    return f"{names.splitlines()[0]} ({architecture})"


def _executable(directory: Path, workload: Workload, variant: Variant) -> Path:
    return directory.absolute() / "timed" / f"{workload.name}-{variant.label.strip('`')}"


def build(toolchain: Toolchain, architecture: str, directory: Path) -> None:
    """Leaves all that `measure` needs in the directory, which can then move to another machine."""
    (directory / "timed").mkdir(parents=True, exist_ok=True)
    timer = directory / "timed/launch_timer.o"
    toolchain.output("clang", "-O2", "-c", TIMER, "-o", timer)
    for workload in WORKLOADS:
        progress(f"timing: building {workload.name} for {architecture}")
        for variant, source in workload.sources().items():
            executable = _executable(directory, workload, variant)
            toolchain.build(source, architecture, variant, executable, timer, WRAP_LAUNCHES)
    (directory / ORIGIN).write_text(json.dumps([architecture, toolchain.version()]))


def built_for(directory: Path) -> tuple[str, str]:
    """The architecture and the version of LLVM."""
    if not (directory / ORIGIN).is_file():
        raise BenchError(f"{directory} holds no timed programs; scripts/bundle builds them")
    architecture, version = json.loads((directory / ORIGIN).read_text())
    return architecture, version


def measure(directory: Path) -> str:
    variants = (STOCK, UNLOWERED, PLUGIN, BARE)
    rows, ratios = [], []
    for workload in WORKLOADS:
        progress(f"timing: {workload.name}")
        seconds = {
            variant: kernel_seconds(_executable(directory, workload, variant), workload.full_scale)
            for variant in workload.sources()
        }
        cells = (f"{seconds[variant] * 1000:.3f} ms" if variant in seconds else ABSENT for variant in variants)
        rows.append([workload.name, f"{workload.full_scale:,}", *cells, ratio(seconds[PLUGIN], seconds[STOCK])])
        ratios.append(seconds[PLUGIN] / seconds[STOCK])
    rows.append(["**Geometric mean**", *[""] * (1 + len(variants)), f"{statistics.geometric_mean(ratios):.2f}"])
    return table(["Workload", "Scale", *(variant.label for variant in variants), "Plugin over stock"], rows)
