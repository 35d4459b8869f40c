"""Runs one program as device code, and compares its output with that of the same source built without OpenMP."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import executor
from executor import BuildError, Configuration, Result, Toolchain, bundle
from executor.gpu import GpuProgram
from executor.toolchain import run_command

from fuzz.program import Program
from fuzz.tree import Node

# Random code draws many warnings. The sanitizer traps in place, and so needs no library.
_FLAGS = ("-w",)
_REFERENCE_FLAGS = (*_FLAGS, "-fsanitize=undefined", "-fsanitize-trap=undefined", "-fuse-ld=lld")

INVALID = "invalid-program"


@dataclass(frozen=True)
class Failure:
    configuration: Configuration
    kind: str  # one word; a reduced program must fail with the same
    detail: str


@dataclass(frozen=True)
class Trial:
    toolchain: Toolchain
    orders: Sequence[str]
    gpu: str | None = None
    device_filter: str | None = None
    bundle: tuple[Path, str] | None = None
    """The bundle that takes the builds for the GPU, which then do not run, and the program's name there."""

    def failures(
        self, program: Program, configurations: Sequence[Configuration], dropped: frozenset[Node] = frozenset()
    ) -> list[Failure]:
        with tempfile.TemporaryDirectory(prefix="fuzz-") as scratch:
            directory = Path(scratch)
            sources = program.write(directory, dropped)
            try:
                self.toolchain.run("clang", *_REFERENCE_FLAGS, *sources, "-o", directory / "reference")
                expected = run_command([str(directory / "reference")])
            except BuildError as error:
                return [Failure(configurations[0], INVALID, str(error))]
            emulated = executor.Program(self.toolchain, sources, directory, _FLAGS)
            real = GpuProgram(self.toolchain, sources, directory, _FLAGS, self.gpu) if self.gpu else None
            failures = []
            for configuration in configurations:
                try:
                    if real and self.bundle:
                        bundle.add(*self.bundle, real, [configuration], [], expected)
                        continue
                    if real:
                        results = [real.run(real.build(configuration), [], executor.Checks.seconds)]
                    else:
                        results = emulated.run(emulated.build(configuration, self.device_filter), self.orders)
                except BuildError as error:
                    failures.append(Failure(configuration, "build", str(error)))
                    continue
                if failure := _judge(configuration, results, expected):
                    failures.append(failure)
            return failures


def _judge(configuration: Configuration, results: list[Result], expected: str) -> Failure | None:
    for result in results:
        if not result.ok:
            kind = result.fault.kind if result.fault else "exit-status"
            return Failure(configuration, kind, f"order {result.order}: {result.explain()}")
        if result.stdout != expected:
            # Each line is a kernel, a variable and its hash.
            printed = set(result.stdout.splitlines())
            wrong = [line.rpartition(" ")[0] for line in expected.splitlines() if line not in printed]
            return Failure(configuration, "mismatch", f"order {result.order}: differs in {', '.join(wrong)}")
    return None
