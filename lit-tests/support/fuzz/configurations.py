"""Draws the ways in which a seed's program is built."""

from random import Random

_PIPELINES = {
    "O0": 4,
    "O0+lto": 1,
    "O2": 5,
    "O2+no-openmp-opt": 3,
    "O2+lto": 2,
    "O2+plugin-at-link": 2,
    "O2+early-runtime": 1,
}

_PLUGIN_OPTIONS = {
    "no-spmd": 0.15,
    "no-lower-runtime": 0.2,
    "shared-limit=256": 0.15,
    "stack-limit=16": 0.08,
    "no-reuse": 0.04,
    "no-specialize": 0.04,
    "no-launch-bounds": 0.04,
}


def draw(seed: int, count: int, *, stock: bool) -> list[str]:
    """Up to `count` configuration names. A larger count only adds to those of a smaller one."""
    rng, names = Random(f"configurations {seed}"), []
    for _ in range(count):
        (pipeline,) = rng.choices(list(_PIPELINES), list(_PIPELINES.values()))
        options = [option for option, chance in _PLUGIN_OPTIONS.items() if rng.random() < chance]
        names.append(pipeline.replace("plugin-at-link", "lto") + "+stock" if stock else "+".join([pipeline, *options]))
    return list(dict.fromkeys(names))
