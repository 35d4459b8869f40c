"""A module as `opt -S -passes=instnamer` prints it, split just enough to edit it line by line.

Nothing here has to be exact: LLVM's verifier judges every edit.
"""

import re
from dataclasses import dataclass
from random import Random

NAME = r'(?:"[^"]*"|[-\w.$]+)'
RUNTIME = r"@(?:__kmpc_|omp_)\w+"
LABEL = re.compile(rf"^({NAME}):")


class NotApplicableError(Exception):
    """The module has nothing that this mutation could change."""


@dataclass(frozen=True)
class Function:
    name: str  # with its @
    start: int  # the line of `define`
    end: int  # the line of the closing brace


@dataclass(frozen=True)
class Call:
    """A call instruction, in parts that concatenate to it."""

    head: str  # up to the callee
    callee: str
    arguments: list[str]
    tail: str  # attributes and metadata

    def __str__(self) -> str:
        return f"{self.head}{self.callee}({', '.join(self.arguments)}){self.tail}"


def split_list(text: str, start: int) -> tuple[list[str], int]:
    """The comma-separated items in the bracket that opens at `start`, and the position after its end."""
    items, depth, item_start = [], 0, start + 1
    for token in re.compile(r'"[^"]*"|[][(){},]').finditer(text, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 or (depth == 1 and token[0] == ","):
            items.append(text[item_start : token.start()].strip())
            item_start = token.end()
        if depth == 0:
            return [item for item in items if item], token.end()
    raise NotApplicableError


def parse_call(line: str) -> Call:
    callee = re.search(rf"[@%]{NAME}(?=\()", line)
    if not callee:
        raise NotApplicableError
    arguments, end = split_list(line, callee.end())
    return Call(line[: callee.start()], callee[0], arguments, line[end:])


def split_operand(operand: str) -> tuple[str, str]:
    """The type and the value of a typed operand, without its attributes."""
    match = re.match(r"(ptr(?: addrspace\(\d+\))?|\w+) .*?(addrspacecast .*|getelementptr .*|\S+)$", operand)
    if not match:
        raise NotApplicableError
    return match[1], match[2]


class Module:
    def __init__(self, text: str, rng: Random) -> None:
        # A `switch` is printed over several lines; here every instruction is one.
        self.lines = re.sub(r"\n {4,}|\n  (?=\])", " ", text).splitlines()
        self.rng = rng

    def __str__(self) -> str:
        return "\n".join(self.lines) + "\n"

    def fresh(self, stem: str) -> str:
        return f"{stem}.{self.rng.randrange(10**9)}"

    def find(self, pattern: str, within: Function | None = None) -> list[int]:
        numbers = range(within.start + 1, within.end) if within else range(len(self.lines))
        search = re.compile(pattern).search
        return [number for number in numbers if search(self.lines[number])]

    def pick(self, pattern: str, within: Function | None = None) -> int:
        if not (found := self.find(pattern, within)):
            raise NotApplicableError
        return self.rng.choice(found)

    def pick_call(self) -> int:
        """A call, most often of the runtime functions that the passes rewrite."""
        callees = ["@__kmpc_(alloc|free)_shared", "@__kmpc_parallel_", "@__kmpc_target_", RUNTIME, RUNTIME, "[@%]"]
        self.rng.shuffle(callees)
        for callee in callees:
            if found := self.find(rf"^  .*\bcall [^@]*{callee}[^(]*\("):
                return self.rng.choice(found)
        raise NotApplicableError

    def pick_point(self, within: Function | None = None) -> int:
        """An instruction before which another may be inserted."""
        return self.pick(r"^  (?!.*= (phi|landingpad) |\s*#dbg)", within)

    def pick_function(self) -> Function:
        return self.function_at(self.pick(r"^define "))

    def function_at(self, number: int) -> Function:
        start = next(n for n in range(number, -1, -1) if self.lines[n].startswith("define "))
        return Function(parse_call(self.lines[start]).callee, start, self.lines.index("}", start))

    def labels(self, function: Function) -> list[str]:
        """Every block but the entry, to which nothing may branch."""
        found = [match[1] for line in self.lines[function.start : function.end] if (match := LABEL.match(line))]
        if len(found) < 2:
            raise NotApplicableError
        return found[1:]

    def insert(self, number: int, *lines: str) -> None:
        self.lines[number:number] = lines

    def substitute(self, number: int, pattern: str, replacement: str) -> None:
        """Replaces a random match in one line."""
        line = self.lines[number]
        if not (matches := list(re.finditer(pattern, line))):
            raise NotApplicableError
        match = self.rng.choice(matches)
        self.lines[number] = line[: match.start()] + match.expand(replacement) + line[match.end() :]
