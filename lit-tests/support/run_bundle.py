#!/usr/bin/env python3
"""Runs programs that another machine built for this one's GPU. `--help` lists the options."""

import sys

from executor.bundle import main

if __name__ == "__main__":
    sys.exit(main())
