"""Whole programs: generation from a seed, and their source files."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from fuzz import statements
from fuzz.features import ALL, Features, draw_for_kernel, draw_for_program
from fuzz.kernels import kernel
from fuzz.scope import Helper, Scope, Source
from fuzz.tree import Code, Node, lines, render

# About how often a kernel's innermost statements run, over all its teams.
ROOM = 600

# Needs no header, so that a program compiles for any target. Without OpenMP the macros make it a sequential program
# with the same output: the reference, which owes nothing to an OpenMP compiler or runtime.
_PREAMBLE = """\
int printf(const char *, ...);
struct pair { unsigned a; unsigned short b; unsigned long c; };
struct view { unsigned tag, *data; };
#pragma omp declare target
#ifdef _OPENMP
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_team_num(void), omp_get_num_teams(void);
int omp_get_level(void), omp_in_parallel(void), omp_get_ancestor_thread_num(int), omp_get_team_size(int);
#define HOLDS(fact) (unsigned)(fact)
#define EACH_TEAM(k, n)
#define THIS_TEAM(k) unsigned k = omp_get_team_num()
#define OWN_COPY(v)
#else
#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#define HOLDS(fact) 1u
#define EACH_TEAM(k, n) for (unsigned k = 0; k < n; k++)
#define THIS_TEAM(k)
#define OWN_COPY(v) __typeof__(v) *original_##v = &v, v; __builtin_memcpy(&v, original_##v, sizeof v)
#endif"""

_GLOBALS = {
    "table": "static const unsigned table[8] = {2, 3, 5, 7, 11, 13, 17, 19};",
    "bank": "unsigned bank[24];",
    "trade": """\
static void trade(unsigned **board, unsigned *wrong, unsigned x) {
unsigned me = omp_get_thread_num(), size = omp_get_num_threads(), mine[2] = {x + me, x * me};
if (me < 4) board[me] = mine;
#pragma omp barrier
unsigned next = (me + 1) % (size < 4 ? size : 4);
if (board[next][0] != x + next || board[next][1] != x * next) {
#pragma omp atomic
*wrong += 1;
}
#pragma omp barrier
}""",
}

_SCRAMBLE = "static unsigned scramble(unsigned x) { return x *= 0x9e3779b1u, x ^ x >> 15; }"


@dataclass(frozen=True)
class Program:
    seed: int
    kernels: dict[str, Node]
    helpers: list[Helper]

    def files(self, dropped: frozenset[Node] = frozenset()) -> dict[str, str]:
        """Source text by file name, without `dropped` and whatever only that used."""
        kernels = {name: node for name, node in self.kernels.items() if node not in dropped}
        helpers = self._reached(list(kernels.values()), dropped)
        main: Code = ["", _SCRAMBLE, *(part for node in kernels.values() for part in ("", node)), ""]
        main += ["int main(int argc, char **argv) {", *(f"{name}(argc);" for name in kernels), "return 0;", "}"]
        files = {"main.c": self._file(helpers, main, dropped, other=False)}
        if any(helper.in_other_file for helper in helpers):
            files["other.c"] = self._file(helpers, [], dropped, other=True)
        return files

    def write(self, directory: Path, dropped: frozenset[Node] = frozenset()) -> list[Path]:
        directory.mkdir(parents=True, exist_ok=True)
        files = {directory / name: text for name, text in self.files(dropped).items()}
        for path, text in files.items():
            path.write_text(text)
        return list(files)

    def _reached(self, roots: Code, dropped: frozenset[Node]) -> list[Helper]:
        names, reached = _names(roots, dropped), set[str]()
        while new := [h for h in self.helpers if h.name in names and h.name not in reached]:
            reached.update(helper.name for helper in new)
            names = _names([helper.definition for helper in new], dropped)
        return [helper for helper in self.helpers if helper.name in reached]

    def _file(self, helpers: list[Helper], host: Code, dropped: frozenset[Node], *, other: bool) -> str:
        definitions: Code = [part for h in helpers if h.in_other_file == other for part in ("", h.definition)]
        names = _names(definitions + host, dropped)
        code: Code = [f"// Random program {self.seed}.", *_PREAMBLE.splitlines()]
        code += [line for name, text in _GLOBALS.items() if name in names for line in text.splitlines()]
        code += [f"{helper.prototype};" for helper in helpers if helper.name in names]
        return render([*code, *definitions, "#pragma omp end declare target", *host], dropped)


def _names(code: Code, dropped: frozenset[Node]) -> set[str]:
    return {name for line in lines(code, dropped) for name in re.findall(r"\w+", line)}


def generate(seed: int, allowed: Features = ALL) -> Program:
    source = Source(Random(seed), statements.block)
    offered = draw_for_program(source.rng) & allowed
    kernels = {}
    for number in range(source.rng.randint(2, 4)):
        source.statements_left = source.rng.choice((2, 4, 6, 9))
        name = f"kernel{number}"
        kernels[name] = kernel(Scope(source, draw_for_kernel(source.rng, offered), (), ROOM), name)
    return Program(seed, kernels, source.helpers)
