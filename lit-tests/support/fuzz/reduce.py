"""Shrinks a failing program by dropping kernels and statements."""

from collections import deque
from collections.abc import Callable

from fuzz.program import Program
from fuzz.tree import Node, children


def reduce(program: Program, still_fails: Callable[[frozenset[Node]], bool]) -> frozenset[Node]:
    """Nodes whose absence keeps the failure, such that no further node can go.

    Large nodes are tried before their parts. A declaration can go only after its uses, hence the rounds.
    """
    dropped = frozenset[Node]()
    progress = True
    while progress:
        progress = False
        pending = deque(program.kernels.values())
        pending += (node for helper in program.helpers for node in children(helper.definition))
        while pending:
            node = pending.popleft()
            candidate = dropped | {node}
            if program.files(candidate) == program.files(dropped):
                continue  # already gone, or in a helper that nothing calls any more
            if still_fails(candidate):
                dropped, progress = candidate, True
            else:
                pending += children(node)
    return dropped
