"""Usage: print_usage.py SOURCE ARCHITECTURE OUTPUT. Builds without the plugin and prints what the benchmark counts."""

import sys
from pathlib import Path

from bench.image import read_kernels
from bench.toolchain import STOCK, Toolchain

source, architecture, output = sys.argv[1:]
toolchain = Toolchain()
image = toolchain.extract_image(toolchain.build(Path(source), architecture, STOCK, Path(output)), architecture)
for name, usage in sorted(read_kernels(toolchain, image, architecture).items()):
    print(name, usage)
