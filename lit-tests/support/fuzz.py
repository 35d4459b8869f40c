#!/usr/bin/env python3
"""Runs random OpenMP programs as device code and compares them with the host. `--help` lists the options."""

import sys

from fuzz.command import main

if __name__ == "__main__":
    sys.exit(main())
