"""Expressions: `unsigned`, free of side effects and of undefined behaviour."""

from dataclasses import replace

from fuzz.features import Feature
from fuzz.scope import Scope
from fuzz.storage import Variable, constant
from fuzz.tree import Code

ANYWHERE_QUERIES = (
    "omp_in_parallel() <= omp_get_level()",
    "omp_get_thread_num() < omp_get_num_threads()",
    "omp_get_team_num() < omp_get_num_teams()",
)
SEQUENTIAL_QUERIES = (
    *ANYWHERE_QUERIES,
    "omp_get_level() == 0",
    "omp_get_thread_num() == 0",
    "omp_get_num_threads() == 1",
    "!omp_in_parallel()",
)
REGION_QUERIES = (
    *ANYWHERE_QUERIES,
    "omp_get_level() > 0",
    "omp_get_ancestor_thread_num(omp_get_level()) == omp_get_thread_num()",
    "omp_get_team_size(omp_get_level()) == omp_get_num_threads()",
)


def value(scope: Scope, depth: int = 2) -> str:
    """An expression that can stand as an operand without further parentheses."""
    rng = scope.rng
    if depth == 0 or scope.chance(0.25):
        return _leaf(scope, depth)
    left, right = value(scope, depth - 1), value(scope, depth - 1)
    if scope.chance(0.08):
        return f"({condition(scope)} ? {left} : {right})"
    if scope.chance(0.15):
        return f"({left} {rng.choice(('>>', '<<', '/'))} {rng.randint(1, 7)} ^ {right})"
    return f"({left} {rng.choice('++-^*')} {right})"


def _leaf(scope: Scope, depth: int) -> str:
    if scope.queries and scope.wants(Feature.THREAD_QUERIES, 0.2):
        return f"HOLDS({scope.pick(scope.queries)})"
    if not scope.variables or scope.chance(0.12):
        return f"{scope.rng.randint(1, 999)}u"
    variable = scope.pick(scope.variables)
    return variable.type.read(place(scope, variable, depth))


def place(scope: Scope, variable: Variable, depth: int = 1) -> str:
    """A scalar, or one element of an array."""
    if not variable.length:
        return variable.text
    scalars = [v for v in scope.variables if not v.length]
    if depth and scope.chance(0.25):
        index = value(scope, 0)
    elif scalars and scope.chance(0.6):
        scalar = scope.pick(scalars)
        index = f"({scalar.type.read(scalar.text)} + {scope.rng.randrange(variable.length)})"
    else:
        return f"{variable.text}[{scope.rng.choice((0, variable.length - 1, scope.rng.randrange(variable.length)))}]"
    return f"{variable.text}[{index} % {variable.length}]"


def condition(scope: Scope) -> str:
    return f"{value(scope, 0)} % {scope.rng.choice((3, 5, 7))} {scope.rng.choice(('< 2', '> 0', '> 1'))}"


def blend(target: str, variable: Variable, addend: str) -> str:
    """A statement that mixes `addend` into `target`, an element of `variable`. Running it twice shows."""
    return f"{target} = {variable.type.convert(f'{variable.type.read(target)} * 3 + {addend}')};"


def with_checksum(scope: Scope) -> tuple[Code, Scope]:
    """Starts the checksum of a new thread of control."""
    name = scope.name("h")
    return [f"unsigned {name} = {value(scope)};"], replace(scope.plus(constant(name)), checksum=name)
