"""An OpenMP program, built for the emulated device and run on it."""

import ctypes
import functools
import os
import shlex
import subprocess
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .back_ends import back_end_of
from .cache import compile_translated, prebuilt
from .configuration import DEFAULT_ORDERS, Configuration, parse_order
from .front_ends import FrontEnd, fortran_libraries, is_fortran
from .instrument import Origin
from .module import Module, reachable
from .pipeline import DeviceCode, DevicePipeline
from .result import Fault, PluginWork, Result
from .retarget import retarget, undefined_functions
from .toolchain import BuildError, Toolchain, run_command

WALL_CLOCK_FACTOR = 20
"""A run is limited in processor time. This multiple of that limit stops one that waits without using any."""


@dataclass(frozen=True)
class Checks:
    races: bool = True
    unwritten: bool = True
    seconds: float = 30
    """Processor time for each run."""


def configuration_directory(parent: Path, configuration: Configuration) -> Path:
    directory = parent / quote(configuration.name, safe="+=")
    directory.mkdir(parents=True, exist_ok=True)
    return directory


def teams_variable(teams: int | None) -> dict[str, str]:
    """The environment that limits each launch to this many teams."""
    return {} if teams is None else {"OMP_NUM_TEAMS": str(teams)}


def _plugin_work(code: DeviceCode, module: Module) -> PluginWork:
    """Only the remarks tell the plugin's work from openmp-opt's. They are not believed against the final IR."""
    references = module.references()
    lowered = (name for name, remarks in code.remarks.items() if "Lowered" in remarks)
    return PluginWork(
        converted=frozenset(name for name, remarks in code.remarks.items() if "ConvertedToSpmd" in remarks),
        lowered=frozenset(name for name in lowered if "__kmpc_target_init" not in reachable([name], references)),
    )


def run_process(command: Sequence[str | Path], variables: Mapping[str, str], order: str, wall_seconds: float) -> Result:
    # The user's OpenMP settings would change the launch geometry or the choice of device.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    try:
        done = subprocess.run(
            command,
            env={**inherited, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            timeout=wall_seconds,
        )
    except subprocess.TimeoutExpired:
        return Result(order, 1, "", "", fault=Fault("timeout", "the program did not end"))
    return Result(order, done.returncode, done.stdout, done.stderr)


class Program:
    """The host side is built once. `build` makes a device image for it, and `run` runs the two together.

    All files go to `directory`, which two programs must not share. A failure to build raises BuildError.
    The sources are linked in their order. Those that are also in `stock_sources` are compiled without the plugin.
    """

    def __init__(
        self,
        toolchain: Toolchain,
        sources: Sequence[Path],
        directory: Path,
        flags: Sequence[str] = (),
        stock_sources: Collection[Path] = (),
    ) -> None:
        self._toolchain = toolchain
        self._sources = sources
        self._directory = directory.absolute()
        self._front_end = FrontEnd(toolchain, sources, flags, self._directory)
        self._pipeline = DevicePipeline(self._front_end, stock_sources)
        self._work: dict[Path, PluginWork] = {}
        self._directory.mkdir(parents=True, exist_ok=True)

    @functools.cached_property
    def _executable(self) -> Path:
        objects = [self._directory / f"host{index}.o" for index in range(len(self._sources))]
        for source, output in zip(self._sources, objects, strict=True):
            self._front_end.host_object(source, output)
        executable = self._directory / "program"
        self._toolchain.run(
            "clang++",
            "-fuse-ld=lld",
            *objects,
            *prebuilt(self._toolchain).device_objects,
            *(fortran_libraries(self._toolchain) if any(map(is_fortran, self._sources)) else []),
            *self._toolchain.host_link_flags,
            "-lomp",
            "-lomptarget",
            "-Wl,--wrap=__tgt_target_kernel,--export-dynamic-symbol=gpu_*,--threads=1",
            "-o",
            executable,
        )
        return executable

    def build(self, configuration: Configuration, device_filter: str | None = None) -> Path:
        """Returns the device image; `device.ll` beside it is its IR for the GPU.

        `device_filter` is a command that edits that IR from its standard input to its standard output.
        """
        directory = configuration_directory(self._directory, configuration)
        code = self._pipeline.build(configuration, directory)
        text = code.path.read_text()
        if device_filter:
            text = self._filter(text, device_filter, directory)
        if " = load <" in text:
            text = self._split_vectors(directory)
        cached = prebuilt(self._toolchain)
        origin = Origin(configuration.optimized, holds_runtime=configuration.lto or configuration.early_runtime)
        module, back_end = Module.parse(text), back_end_of(self._toolchain.architecture)
        # The loader would bind what is missing to the host's OpenMP runtime. The C library stands in for a GPU's.
        needed = undefined_functions(module, back_end, cached.runtime_symbols) - cached.device_functions
        if missing := sorted(name for name in needed if not hasattr(ctypes.CDLL("libm.so.6"), name)):
            raise BuildError(f"undefined on the device: {', '.join(missing)}")
        translated = retarget(module, back_end, origin, cached.runtime_symbols, self._toolchain.major)
        compile_translated(self._toolchain, translated, directory / "device.o")
        image = directory / "device.so"
        flags = ["-shared", "-Bsymbolic", "--gc-sections", "-z", "nostart-stop-gc", "--threads=1"]
        self._toolchain.run("ld.lld", *flags, directory / "device.o", cached.runtime_object, "-o", image)
        self._work[image] = _plugin_work(code, module)
        return image

    def _split_vectors(self, directory: Path) -> str:
        """A race on one lane of a widened load only matters if that lane is used. The first keeps the alignment."""
        flags = (
            ["-passes=scalarizer<load-store>"]
            if self._toolchain.major >= 20
            else ["-passes=scalarizer", "-scalarize-load-store"]
        )
        self._toolchain.run("opt", *flags, "-S", directory / "device.ll", "-o", directory / "scalar.ll")
        return (directory / "scalar.ll").read_text()

    def _filter(self, text: str, command: str, directory: Path) -> str:
        edited = run_command(shlex.split(command), stdin=text)
        if edited == text:
            raise BuildError(f"the device filter changed nothing: {command}")
        (directory / "filtered.ll").write_text(edited)
        self._toolchain.run("opt", "-S", directory / "filtered.ll", "-o", directory / "device.ll")
        return (directory / "device.ll").read_text()

    def run(
        self,
        image: Path,
        orders: Sequence[str] = DEFAULT_ORDERS,
        arguments: Sequence[str] = (),
        checks: Checks = Checks(),
        teams: int | None = None,
    ) -> list[Result]:
        """Runs an image from `build` once for each thread order. `teams` is the value of OMP_NUM_TEAMS."""
        variables = {
            "EXECUTOR_IMAGE": str(image),
            "EXECUTOR_OUTPUT": str(image.parent),
            "EXECUTOR_ORDERS": ",".join(map(parse_order, orders)),
            "EXECUTOR_CHECK_RACES": str(int(checks.races)),
            "EXECUTOR_CHECK_UNWRITTEN": str(int(checks.unwritten)),
            "EXECUTOR_SECONDS": str(checks.seconds),
            "OMP_TARGET_OFFLOAD": "mandatory",
            "TMPDIR": str(image.parent),
            **teams_variable(teams),
        }
        wall_seconds = checks.seconds * len(orders) * WALL_CLOCK_FACTOR
        parent = run_process([self._executable, *arguments], variables, orders[0], wall_seconds)
        if not parent.ok:
            return [parent]
        results = []
        for order, status in zip(orders, parent.stdout.split(), strict=True):
            stdout, stderr, report = (
                (image.parent / f"{order}.{suffix}").read_text(errors="replace")
                for suffix in ("stdout", "stderr", "report")
            )
            results.append(Result(order, int(status), stdout, stderr))
            results[-1].read_report(report, self._toolchain, image, self._work[image])
        return results

    def run_on_host(self, arguments: Sequence[str] = (), seconds: float = Checks.seconds) -> Result:
        """Runs the host's own version of each target region, as a reference."""
        variables = {"OMP_TARGET_OFFLOAD": "disabled", "OMP_WAIT_POLICY": "passive", "KMP_WARNINGS": "off"}
        return run_process([self._executable, *arguments], variables, "host", seconds * WALL_CLOCK_FACTOR)
