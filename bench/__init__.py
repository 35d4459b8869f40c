"""Measures the plugin beside stock LLVM and writes docs/figures.md. Run `python3 -m bench --help`."""
