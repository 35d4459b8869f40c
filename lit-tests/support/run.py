#!/usr/bin/env python3
"""Runs an OpenMP offload program's device code on the CPU. `--help` lists the options."""

import sys

from executor.command import main

if __name__ == "__main__":
    sys.exit(main())
