"""Clang and flang: each gives a source's host object, and its device IR before any pass."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .toolchain import Toolchain

_TRIPLES = {"nvptx": "nvptx64-nvidia-cuda", "amdgpu": "amdgcn-amd-amdhsa"}


def is_fortran(source: Path) -> bool:
    return source.suffix.lower() == ".f90"


def fortran_libraries(toolchain: Toolchain) -> list[Path]:
    names = ["FortranRuntime", "FortranDecimal"] if toolchain.major < 21 else ["flang_rt.runtime"]
    return [next((toolchain.llvm / "lib").rglob(f"lib{name}.a")) for name in names]


@dataclass(frozen=True)
class FrontEnd:
    """The sources of one program. A Fortran file comes after those whose modules it uses."""

    toolchain: Toolchain
    sources: Sequence[Path]
    flags: Sequence[str]
    directory: Path

    def _flang(self, *arguments: str | Path) -> None:
        # Its driver has no way to stop after one side, or before the passes.
        modules: list[str | Path] = ["-module-dir", self.directory]
        for folder in self.toolchain.llvm.glob("lib/clang/*/finclude/flang/*"):
            modules += ["-fintrinsic-modules-path", folder]
        self.toolchain.run("flang-new", "-fc1", "-fopenmp", *modules, *self.flags, *arguments)

    @functools.cached_property
    def _host_bitcode(self) -> dict[Path, Path]:
        """Of each Fortran source. The device's side takes the names of its kernels from there."""
        flags = ["-mrelocation-model", "pic", "-pic-level", "2"]
        flags += [f"--offload-targets={_TRIPLES[self.toolchain.architecture.back_end]}"] * (self.toolchain.major >= 22)
        files = {it: self.directory / f"host{index}.bc" for index, it in enumerate(self.sources) if is_fortran(it)}
        for source, output in files.items():
            self._flang(*flags, "-emit-llvm-bc", source, "-o", output)
        return files

    def host_object(self, source: Path, output: Path) -> None:
        if is_fortran(source):
            flags = ["-O0", "-relocation-model=pic", "-filetype=obj"]
            self.toolchain.run("llc", *flags, self._host_bitcode[source], "-o", output)
        else:
            flags = [*self.toolchain.openmp_flags, *self.flags, "--offload-host-only"]
            self.toolchain.run("clang", *flags, "-c", source, "-o", output)

    def device_ir(self, source: Path, level: str, output: Path) -> None:
        architecture = self.toolchain.architecture
        if is_fortran(source):
            flags = ["-triple", _TRIPLES[architecture.back_end], "-target-cpu", architecture.name, "-nogpulib"]
            flags += ["-target-feature", "+ptx78"] if architecture.back_end == "nvptx" else []
            flags += ["-fopenmp-is-target-device", "-fopenmp-host-ir-file-path", str(self._host_bitcode[source])]
            self._flang(*flags, f"-{level}", "-emit-llvm", "-mllvm", "-opt-bisect-limit=0", source, "-o", output)
        else:
            flags = [*self.toolchain.openmp_flags, f"-{level}", *self.flags]
            flags += ["--offload-device-only", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
            self.toolchain.run("clang", *flags, source, "-o", output)
