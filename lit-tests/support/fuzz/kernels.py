"""Target constructs, each in a host function that prepares its data and prints a hash of every result."""

from collections.abc import Callable
from dataclasses import replace

from fuzz import declarations, phases, regions, sharing, statements
from fuzz.expressions import SEQUENTIAL_QUERIES, blend, with_checksum
from fuzz.features import Feature
from fuzz.loops import loop, schedule
from fuzz.scope import Scope
from fuzz.storage import UNSIGNED, Variable, constant, local
from fuzz.tree import Code, Node, pragma

# Defined in the program's preamble.
DEVICE_TABLE = Variable("table", UNSIGNED, 8, frozenset({"table"}), writable=False)
DEVICE_BANK = Variable("bank", UNSIGNED, 24, frozenset({"bank"}), mapped=True)


def _thread_limit(scope: Scope, *, generic: bool) -> str:
    small = scope.rng.choice((1, 10, 31, 32))
    limit = scope.rng.choice((33, 50, 64, 64, 64, 65, 70, 96, 100, 128, 160))
    unknown = " * argc" * scope.chance(0.15)  # `argc` is 1, which the compiler cannot know
    # The draws do not depend on the features, so that a seed's program differs only here when run without the plugin.
    if scope.chance(0.7 if generic else 0.15) and (not generic or scope.has(Feature.SMALL_THREAD_LIMITS)):
        return f"thread_limit({small}{unknown})"
    return f"thread_limit({limit}{unknown})" if scope.has(Feature.THREAD_LIMITS) else ""


def _sequential(scope: Scope) -> Code:
    """The sequential part of a team: most have a region, some scalars and an array for it to capture."""

    def core(inner: Scope) -> Code:
        before = inner.block(2)
        wanted = inner.wants(Feature.REGIONS, 0.8)
        return [*before, *([Node(*statements.region(inner))] if wanted else []), *inner.block(2)]

    def with_array(inner: Scope) -> Code:
        return declarations.array_scope(inner, core) if inner.wants(Feature.ARRAYS, 0.4) else core(inner)

    return declarations.scalar_scope(scope, with_array) if scope.chance(0.7) else with_array(scope)


def _team_division(scope: Scope, trips: int, *extra: sharing.Claim) -> sharing.Division:
    """Every team gets a slice of the first array, and perhaps a share in other variables."""
    output, *_ = scope.writable()
    claims = (sharing.slices, sharing.slices, sharing.atomic, *extra)
    if scope.has(Feature.TEAMS_REDUCTIONS):
        scope = replace(scope, features=scope.features | {Feature.REDUCTIONS})
        claims += (sharing.reduction,) * 4
    division = sharing.divide(scope.minus([output]), trips, claims)
    sharing.slices(scope, division, output)
    division.taken.append(output)
    return division


def _target(scope: Scope, maps: str) -> Code:
    output, *_ = scope.writable()
    start, inner = with_checksum(replace(scope, queries=SEQUENTIAL_QUERIES))
    result = blend(f"{output.text}[0]", output, inner.checksum)
    return [pragma("target", maps, _thread_limit(scope, generic=True)), "{", *start, *_sequential(inner), result, "}"]


def _teams(scope: Scope, maps: str) -> Code:
    teams = scope.rng.randint(1, 3)
    division = _team_division(scope, teams)
    others = replace(scope.minus(division.taken).read_only(), queries=SEQUENTIAL_QUERIES, directly_in_teams=True)
    return [
        pragma("target teams", maps, f"num_teams({teams})", _thread_limit(scope, generic=True), *division.clauses),
        f"EACH_TEAM({division.number}, {teams}) {{",
        f"THIS_TEAM({division.number});",
        *sharing.iteration(others, division, _sequential),
        "}",
    ]


def _teams_distribute(scope: Scope, maps: str) -> Code:
    division = _team_division(scope, scope.rng.randint(1, 5), sharing.lastprivate)
    others = scope.minus(division.taken).read_only()
    nest = loop(others, division.number, division.trips, plain=division.needs_plain_loop)
    plan, queries = schedule(scope, "dist_schedule"), list(SEQUENTIAL_QUERIES)
    if plan.chunk:
        queries.append(f"{division.number} / {plan.chunk} % omp_get_num_teams() == omp_get_team_num()")
    teams = f"num_teams({scope.rng.randint(1, 3)})" * scope.chance(0.75)
    clauses = [teams, _thread_limit(scope, generic=True), *division.clauses, plan.clause, nest.clause]
    body = sharing.iteration(replace(others, queries=tuple(queries)), division, _sequential)
    return [pragma("target teams distribute", maps, *clauses), *nest.header, *body, "}"]


def _combined(scope: Scope, maps: str) -> Code:
    """`target teams distribute parallel for`, which clang itself makes SPMD."""
    teams = f"num_teams({scope.rng.randint(1, 3)})" * scope.chance(0.6)
    plan = schedule(scope, "dist_schedule")
    # LLVM 19 serializes every region that follows a nested one, so that in a team's next chunk each thread
    # would run all iterations. It also gets `lastprivate` wrong here.
    unsafe = {Feature.NESTED_REGIONS, Feature.LASTPRIVATE}
    if not scope.has(Feature.TEAMS_REDUCTIONS):
        unsafe.add(Feature.REDUCTIONS)
    scope = replace(scope, features=scope.features - unsafe)
    division = sharing.divide(scope, sharing.choose_trips(scope))
    team = regions.open_team(scope, division.taken)
    clauses = [maps, teams, _thread_limit(scope, generic=False), plan.clause, *team.clauses]
    others = team.scope.minus(division.taken).read_only()
    # Chunks of a team's share start at unknown iterations, so the schedule says nothing about who runs which.
    inner_plan = replace(schedule(scope), chunk=0)
    return regions.shared_loop(others, division, inner_plan, "target teams distribute parallel for", *clauses)


def _target_parallel(scope: Scope, maps: str) -> Code:
    if scope.chance(0.35):
        return regions.parallel_for(scope, "target parallel for", maps)
    return phases.parallel(scope, "target parallel", maps)


_CONSTRUCTS: dict[Callable[[Scope, str], Code], int] = {
    _target: 3,
    _teams: 3,
    _teams_distribute: 8,
    _combined: 4,
    _target_parallel: 3,
}


def _host_data(scope: Scope, variable: Variable) -> tuple[Code, Variable]:
    """Declares and fills a variable of the host. Some arrays are reached through a pointer."""
    salt = f"argc * {scope.rng.randint(1, 2**31)}u"
    if not variable.length:
        return [f"{variable.declaration()} = {variable.type.convert(salt)};"], variable
    code: Code = [f"{variable.declaration()};"]
    if scope.chance(0.5):
        storage = local(scope.name("storage"), variable.type, variable.length)
        code = [f"{storage.declaration()}, *{variable.text} = {storage.text};"]
        variable = replace(variable, named=False)
    element = variable.type.convert(f"scramble(i + {salt})")
    return [*code, f"for (unsigned i = 0; i < {variable.length}; i++) {variable.text}[i] = {element};"], variable


def _report(variable: Variable) -> Node:
    element = variable.type.read(f"{variable.text}[i]" if variable.length else variable.text)
    return Node(
        "hash = 0;",
        f"for (unsigned i = 0; i < {max(variable.length, 1)}; i++) hash = scramble(hash + {element});",
        f'printf("%s {variable.text} %08x\\n", __func__, hash);',
    )


def kernel(scope: Scope, name: str) -> Node:
    """`scope` brings the features and the room, and no variables."""
    rng = scope.rng

    def mapped(prefix: str, length: int, *, mixed: bool = True) -> Variable:
        type_ = declarations.choose_type(scope) if mixed else UNSIGNED
        return replace(local(scope.name(prefix), type_, length), mapped=True)

    wanted = [
        mapped("in", 16, mixed=False).frozen(),
        *(local(scope.name("arg"), declarations.choose_type(scope)).frozen() for _ in range(rng.randint(1, 2))),
        mapped("out", rng.choice((40, 100, 200, 330)), mixed=False),
        *(mapped("m", rng.choice((0, 0, 0, 4, 12, 150))) for _ in range(rng.randint(1, 4))),
    ]
    code: Code = [f"static void {name}(unsigned argc) {{"]
    variables, maps = [], []
    for variable in wanted:
        declaration, variable = _host_data(scope, variable)
        code += declaration
        variables.append(variable)
        if variable.mapped:
            section = f"[0:{variable.length}]" * (not variable.named)
            maps.append(f"map({'tofrom' if variable.writable else 'to'} : {variable.text}{section})")
    results = [variable for variable in variables if variable.writable]
    after: Code = []
    if scope.has(Feature.DEVICE_GLOBALS):
        variables = [DEVICE_TABLE, *variables, DEVICE_BANK]
        results.append(DEVICE_BANK)
        after.append(pragma("target update from(bank)"))

    (construct,) = rng.choices(list(_CONSTRUCTS), list(_CONSTRUCTS.values()))
    code += construct(scope.plus(constant("argc"), *variables), " ".join(maps))
    return Node(*code, *after, "unsigned hash;", *map(_report, results), "}")
