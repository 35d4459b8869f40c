"""Usage: time_on_host.py SOURCE OUTPUT. Times a workload's kernel on the host's offload device."""

import sys
from pathlib import Path

from bench.timing import TIMER, WRAP_LAUNCHES, kernel_seconds
from bench.toolchain import Toolchain

source, output = sys.argv[1:]
toolchain = Toolchain()
triple = toolchain.output("llvm-config", "--host-target").strip()
flags = ["-O2", "-fopenmp", f"-fopenmp-targets={triple}", f"-Wl,-rpath,{toolchain.llvm}/lib", WRAP_LAUNCHES]
toolchain.output("clang", *flags, source, TIMER, "-o", output)
print(f"median: {kernel_seconds(Path(output), scale=2):.9f}")
