"""Program text as a tree whose subtrees can be left out."""

from __future__ import annotations

from collections.abc import Iterator


class Node:
    """Code that can be dropped without adding a race or undefined behaviour.

    Lines that safety rests on, such as a barrier or a first write, are plain strings of the enclosing node. Names are
    unique, so dropping a declaration that is still in use gives a compile error and never another meaning.
    """

    def __init__(self, *parts: str | Node) -> None:
        self.parts = parts


Code = list[str | Node]


def lines(code: Code, dropped: frozenset[Node]) -> Iterator[str]:
    for part in code:
        if isinstance(part, str):
            yield part
        elif part not in dropped:
            yield from lines(list(part.parts), dropped)


def children(node: Node) -> list[Node]:
    return [part for part in node.parts if isinstance(part, Node)]


def render(code: Code, dropped: frozenset[Node]) -> str:
    """C text, indented by its braces."""
    text, depth = [], 0
    for line in lines(code, dropped):
        depth -= line.startswith("}")
        text.append(line if line.startswith("#") or not line else "  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(text) + "\n"


def pragma(*words: str) -> str:
    return " ".join(["#pragma omp", *filter(None, words)])
