#!/usr/bin/env python3
"""Runs the passes on mutated device modules. `--help` lists the options."""

import sys

from mutate.command import main

if __name__ == "__main__":
    sys.exit(main())
