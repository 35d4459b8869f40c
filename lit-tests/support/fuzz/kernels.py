"""Target constructs, each in a host function that prepares its data and prints a hash of every result."""

from collections.abc import Callable
from dataclasses import replace

from fuzz import declarations, phases, regions, sharing, statements
from fuzz.expressions import SEQUENTIAL_QUERIES, blend, value, with_checksum
from fuzz.features import Feature
from fuzz.loops import loop, schedule, static_schedule
from fuzz.scope import Scope
from fuzz.storage import UNSIGNED, Variable, constant, local
from fuzz.tree import Code, Node, pragma

# Defined in the program's preamble.
DEVICE_TABLE = Variable("table", UNSIGNED, 8, frozenset({"table"}), writable=False)
DEVICE_BANK = Variable("bank", UNSIGNED, 24, frozenset({"bank"}), mapped=True)

# A kernel prints this word, then whether each `num_threads` that it counted gave exactly that many threads.
TEAM_SIZES = "team-sizes"
_MOST_TEAMS = 5


def _thread_limit(scope: Scope, *, generic: bool) -> str:
    small = scope.rng.choice((1 if generic else regions.smallest_block(scope), 10, 31, 32))
    limit = scope.rng.choice((33, 50, 64, 64, 64, 65, 70, 96, 100, 128, 160))
    unknown = " * argc" * scope.chance(0.15)  # `argc` is 1, which the compiler cannot know
    # The draws do not depend on the features, so that a seed's program differs only here when run without the plugin.
    if scope.chance(0.7 if generic else 0.15) and (not generic or scope.has(Feature.SMALL_THREAD_LIMITS)):
        return f"thread_limit({small}{unknown})"
    return f"thread_limit({limit}{unknown})" if scope.has(Feature.THREAD_LIMITS) else ""


def _size_flag(scope: Scope, number: str) -> str:
    """Each iteration that a team runs has a flag of its own."""
    return f"inexact[{number}]" * scope.has(Feature.EXACT_TEAM_SIZES)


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
    start, inner = with_checksum(replace(scope, queries=SEQUENTIAL_QUERIES, size_flag=_size_flag(scope, "0")))
    result = blend(f"{output.text}[0]", output, inner.checksum)
    return [pragma("target", maps, _thread_limit(scope, generic=True)), "{", *start, *_sequential(inner), result, "}"]


def _teams(scope: Scope, maps: str) -> Code:
    # OMP_NUM_TEAMS also caps the clause, and the reference must run as many teams as the device.
    teams = scope.rng.randint(1, scope.source.layout.teams or 3)
    division = _team_division(scope, teams)
    others = replace(scope.minus(division.taken).read_only(), queries=SEQUENTIAL_QUERIES, directly_in_teams=True)
    others = replace(others, size_flag=_size_flag(scope, division.number))
    return [
        pragma("target teams", maps, f"num_teams({teams})", _thread_limit(scope, generic=True), *division.clauses),
        f"EACH_TEAM({division.number}, {teams}) {{",
        f"THIS_TEAM({division.number});",
        *sharing.iteration(others, division, _sequential),
        "}",
    ]


def _teams_distribute(scope: Scope, maps: str) -> Code:
    division = _team_division(scope, scope.rng.randint(1, _MOST_TEAMS), sharing.lastprivate)
    others = replace(scope.minus(division.taken).read_only(), size_flag=_size_flag(scope, division.number))
    nest = division.nest(others)
    plan, queries = static_schedule(scope, "dist_schedule"), list(SEQUENTIAL_QUERIES)
    if plan.chunk:
        queries.append(f"{division.number} / {plan.chunk} % omp_get_num_teams() == omp_get_team_num()")
    teams = f"num_teams({scope.rng.randint(1, 3)})" * scope.chance(0.75)
    clauses = [teams, _thread_limit(scope, generic=True), *division.clauses, plan.clause, nest.clause]
    body = sharing.iteration(replace(others, queries=tuple(queries)), division, _sequential)
    return [pragma("target teams distribute", maps, *clauses), *nest.header, *body, "}"]


def _dependent_distribute(scope: Scope, maps: str) -> Code:
    """The only team runs the iterations in order, so each may read what those before it wrote."""
    output, *_ = scope.writable()
    row, column, trips = scope.name("k"), scope.name("k"), scope.rng.randint(2, _MOST_TEAMS)
    width = output.length // (trips + 1)
    nest = loop(scope.minus(scope.writable()), row, trips)
    inner = replace(scope, queries=SEQUENTIAL_QUERIES, size_flag=_size_flag(scope, row))
    inner = inner.repeated(trips).plus(constant(row))

    # Each element of the next row comes from one that another thread wrote.
    team = regions.open_team(inner, [output])
    above = f"{output.text}[{row} * {width} + ({column} + {scope.rng.randint(1, width - 1)}) % {width}]"
    addend = value(team.scope.minus([output]).plus(constant(column)), 1)
    step = Node(
        pragma("parallel for", *team.clauses, schedule(team.scope).clause),
        f"for (unsigned {column} = 0; {column} < {width}; {column}++)",
        f"{output.text}[({row} + 1) * {width} + {column}] = {above} * 3 + {addend};",
    )
    # Other code has barriers of its own, which would hide a missing one between the iterations.
    body: Code = [step]
    if scope.chance(0.5):
        start, inner = with_checksum(inner)
        result = Node(blend(f"{output.text}[0]", output, inner.checksum))
        body = [*start, *inner.block(2), step, *(_sequential(inner) if scope.chance(0.5) else []), result]
    clauses = ["num_teams(1)" * scope.chance(0.2), _thread_limit(scope, generic=True), nest.clause]
    head = pragma("target teams distribute", maps, *clauses, static_schedule(scope, "dist_schedule").clause)
    return [head, *nest.header, *body, "}"]


def _combined(scope: Scope, maps: str) -> Code:
    """`target teams distribute parallel for`, which clang itself makes SPMD."""
    teams = f"num_teams({scope.rng.randint(1, 3)})" * scope.chance(0.6)
    plan = static_schedule(scope, "dist_schedule")
    # Stock serializes every region that follows a nested one, so that in a team's next chunk each thread
    # would run all iterations. It also gets `lastprivate` wrong here.
    unsafe = set() if scope.has(Feature.MENDED_SHAPES) else {Feature.NESTED_REGIONS, Feature.LASTPRIVATE}
    if not scope.has(Feature.TEAMS_REDUCTIONS):
        unsafe.add(Feature.REDUCTIONS)
    scope = replace(scope, features=scope.features - unsafe)
    division = sharing.divide(scope, sharing.choose_trips(scope))
    team = regions.open_team(scope, division.taken)
    clauses = [maps, teams, _thread_limit(scope, generic=False), plan.clause, *team.clauses]
    others = team.scope.minus(division.taken).read_only()
    # Chunks of a team's share start at unknown iterations, so the schedule says nothing about who runs which.
    inner_plan = replace(schedule(team.scope), chunk=0)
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
_EMITTED_AS_SPMD = (_combined, _target_parallel)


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
    weights = _CONSTRUCTS | ({_dependent_distribute: 16} if scope.source.layout.teams == 1 else {})
    (construct,) = rng.choices(list(weights), list(weights.values()))
    if construct in _EMITTED_AS_SPMD:
        scope = replace(scope, features=scope.features - {Feature.EXACT_TEAM_SIZES}, whole_launch=True)

    def mapped(prefix: str, length: int, *, mixed: bool = True) -> Variable:
        type_ = declarations.choose_type(scope) if mixed else UNSIGNED
        return replace(local(scope.name(prefix), type_, length), mapped=True)

    wanted = [
        mapped("in", 16, mixed=False).frozen(),
        *(local(scope.name("arg"), declarations.choose_type(scope)).frozen() for _ in range(rng.randint(1, 2))),
        mapped("out", rng.choice((40, 100, 200, 330)), mixed=False),
        *(mapped("m", rng.choice((0, 0, 0, 4, 12, 150))) for _ in range(rng.randint(1, 4))),
    ]
    code: Code = [f"void {name}(unsigned argc) {{"]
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
    if scope.has(Feature.EXACT_TEAM_SIZES):
        code.append(f"unsigned inexact[{_MOST_TEAMS}] = {{0}};")
        maps.append("map(tofrom : inexact)")
        missed = " | ".join(f"inexact[{number}]" for number in range(_MOST_TEAMS))
        after.append(f'printf("%s {TEAM_SIZES} %s\\n", __func__, {missed} ? "inexact" : "exact");')

    code += construct(scope.plus(constant("argc"), *variables), " ".join(maps))
    # The last line stays in a reduced program, and shows that the kernel has ended.
    end = 'printf("%s has ended\\n", __func__);'
    return Node(*code, *after, "unsigned hash;", *map(_report, results), end, "}")
