"""Applies random mutations, keeping those that LLVM's verifier accepts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from executor import BuildError, Toolchain

from mutate import control_flow, instructions, symbols
from mutate.module import Module, NotApplicableError

MUTATIONS: tuple[Callable[[Module], None], ...] = (*instructions.MUTATIONS, *control_flow.MUTATIONS, *symbols.MUTATIONS)

_ATTEMPTS = 60


@dataclass(frozen=True)
class Mutant:
    text: str
    mutations: list[str]


def verifies(toolchain: Toolchain, path: Path) -> bool:
    try:
        toolchain.run("opt", "-passes=verify", "-disable-output", path)
    except BuildError:
        return False
    return True


def mutate(toolchain: Toolchain, text: str, rng: Random, scratch: Path) -> Mutant:
    """One to five mutations; none only if no attempt gave valid IR."""
    wanted, applied = rng.choice((1, 1, 2, 2, 3, 5)), list[str]()
    for _ in range(_ATTEMPTS):
        mutation, module = rng.choice(MUTATIONS), Module(text, rng)
        before = str(module)
        try:
            mutation(module)
        except NotApplicableError:
            continue
        scratch.write_text(str(module))
        if str(module) != before and verifies(toolchain, scratch):
            text = str(module)
            applied.append(mutation.__name__.replace("_", "-"))
        if len(applied) == wanted:
            break
    return Mutant(text, applied)
