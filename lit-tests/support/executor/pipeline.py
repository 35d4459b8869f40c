"""Takes source files to the NVPTX IR that a real build would hand to the back end.

The front end runs once per optimization level. `opt` then runs clang's pipeline on its output for each configuration.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from .configuration import Configuration
from .module import NAME
from .toolchain import Toolchain

OPENMP = ("-fopenmp", "-nogpulib", "-nogpuinc")
NVPTX = "--offload-arch=sm_80"
AMDGPU = "--offload-arch=gfx90a"

_NVPTX_TARGET = """target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
"""


def amdgpu_to_nvptx(text: str) -> str:
    """Rewrites clang's unoptimized AMDGPU output, which may hold the variable-length arrays that NVPTX refuses."""
    text = re.sub(r"^target .*\n", "", text, flags=re.MULTILINE)
    text = re.sub(r',? addrspace\([145]\)| amdgpu_kernel| "amdgpu-[^"]*"="[^"]*"| "target-features"="[^"]*"', "", text)
    text = re.sub(r"(@llvm\.[\w.]+?)\.p5\b", r"\1.p0", text)
    return _NVPTX_TARGET + text.replace(" addrspacecast ", " bitcast ").replace('"gfx90a"', '"sm_80"')


class DevicePipeline:
    def __init__(
        self, toolchain: Toolchain, sources: Sequence[Path], flags: Sequence[str], directory: Path, via_amdgpu: bool
    ) -> None:
        self._toolchain = toolchain
        self._sources = sources
        self._flags = flags
        self._directory = directory
        self._via_amdgpu = via_amdgpu
        self._raw: dict[str, list[Path]] = {}

    def _front_end(self, level: str) -> list[Path]:
        if level not in self._raw:
            units = [self._directory / f"raw-{level}-{index}.ll" for index in range(len(self._sources))]
            flags = [*OPENMP, AMDGPU if self._via_amdgpu else NVPTX, f"-{level}", *self._flags]
            flags += ["--offload-device-only", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
            for source, unit in zip(self._sources, units, strict=True):
                self._toolchain.run("clang", *flags, source, "-o", unit)
                if self._via_amdgpu:
                    unit.write_text(amdgpu_to_nvptx(unit.read_text()))
            self._raw[level] = units
        return self._raw[level]

    def _optimize(
        self, configuration: Configuration, with_plugin: bool, passes: str, module: Path, output: Path, *flags: str
    ) -> Path:
        plugin = [f"-load-pass-plugin={self._toolchain.existing_plugin()}"] if with_plugin else []
        arguments = [*plugin, *configuration.optimizer_flags, *flags, f"-passes={passes}", "-S"]
        self._toolchain.run("opt", *arguments, module, "-o", output, plugin_options=configuration.plugin_options)
        return output

    def _compile(self, configuration: Configuration, raw: Path, output: Path) -> Path:
        if configuration.early_runtime:
            linked, runtime = output.with_suffix(".early.bc"), self._toolchain.device_runtime
            self._toolchain.run("llvm-link", raw, "--only-needed", "--internalize", runtime, "-o", linked)
            raw = linked
        passes = f"{'lto-pre-link' if configuration.lto else 'default'}<{configuration.level}>"
        return self._optimize(configuration, configuration.plugin_at_compile, passes, raw, output)

    def _link_time_optimize(self, configuration: Configuration, units: list[Path], directory: Path) -> Path:
        """Like the linker wrapper: all of the runtime comes in, and only what the host can see stays external."""
        linked = directory / "linked.bc"
        self._toolchain.run("llvm-link", *units, self._toolchain.device_runtime, "-o", linked)
        visible = re.compile(
            rf"^(?:define [^@]*\bprotected\b[^@]*@({NAME})|@({NAME}) = [\w ]*\bprotected\b)", re.MULTILINE
        )
        names = [function or variable for unit in units for function, variable in visible.findall(unit.read_text())]
        exported = directory / "exported.txt"
        exported.write_text("".join(name.strip('"') + "\n" for name in names))
        return self._optimize(
            configuration,
            configuration.plugin_at_link,
            "internalize,lto<O2>",
            linked,
            directory / "device.ll",
            f"-internalize-public-api-file={exported}",
        )

    def build(self, configuration: Configuration, directory: Path) -> Path:
        """Returns the file of the whole program's device IR."""
        raw_units = self._front_end(configuration.level)
        result = directory / "device.ll"
        if len(raw_units) == 1 and not configuration.lto:
            return self._compile(configuration, raw_units[0], result)
        units = [self._compile(configuration, raw, directory / f"unit{i}.ll") for i, raw in enumerate(raw_units)]
        if configuration.lto:
            return self._link_time_optimize(configuration, units, directory)
        self._toolchain.run("llvm-link", *units, "-S", "-o", result)
        return result
