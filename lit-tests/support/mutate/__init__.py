"""Odd but valid IR, made by mutating device modules, must not upset the passes. See docs/random-testing.md."""
