"""Kernel times on a real GPU."""

import re
import statistics
from pathlib import Path

from .process import BenchError, progress, run
from .report import ABSENT, ratio, table
from .toolchain import BARE, PLUGIN, STOCK, UNLOWERED, Toolchain
from .workloads import WORKLOADS

TIMER = Path(__file__).with_name("launch_timer.c")
WRAP_LAUNCHES = "-Wl,--wrap=__tgt_target_kernel"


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


def measure(toolchain: Toolchain, architecture: str, directory: Path) -> str:
    timer = directory / "launch_timer.o"
    toolchain.output("clang", "-O2", "-c", TIMER, "-o", timer)
    variants = (STOCK, UNLOWERED, PLUGIN, BARE)
    rows = []
    for workload in WORKLOADS:
        progress(f"timing: {workload.name} on {architecture}")
        seconds = {}
        for variant, source in workload.sources().items():
            executable = toolchain.build(source, architecture, variant, directory / "timed", timer, WRAP_LAUNCHES)
            seconds[variant] = kernel_seconds(executable, workload.full_scale)
        cells = (f"{seconds[variant] * 1000:.3f} ms" if variant in seconds else ABSENT for variant in variants)
        rows.append([workload.name, f"{workload.full_scale:,}", *cells, ratio(seconds[PLUGIN], seconds[STOCK])])
    return table(["Workload", "Scale", *(variant.label for variant in variants), "Plugin over stock"], rows)
