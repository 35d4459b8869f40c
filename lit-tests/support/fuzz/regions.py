"""Parallel regions: their clauses, and the combined `parallel for`."""

from dataclasses import dataclass, replace

from fuzz import sharing
from fuzz.expressions import REGION_QUERIES, condition, value
from fuzz.features import Feature
from fuzz.loops import Schedule, schedule
from fuzz.scope import Scope
from fuzz.storage import Variable
from fuzz.tree import Code, pragma

TEAM_SIZES = (1, 2, 7, 31, 32, 32, 33, 48, 64, 64, 70, 96, 200)


@dataclass(frozen=True)
class Team:
    clauses: list[str]
    scope: Scope  # what is writable here is the team's to divide
    copies: tuple[Variable, ...]  # firstprivate; `scope` lists them as read-only


def smallest_block(scope: Scope) -> int:
    """For a kernel that clang emits as SPMD. In a block of one or two threads stock's allocations overlap."""
    allocates = scope.has(Feature.OTHER_FILE) or scope.has(Feature.RECURSION)
    return 4 if allocates and not scope.has(Feature.MENDED_SHAPES) else 1


def open_team(scope: Scope, keep_shared: list[Variable]) -> Team:
    clauses, queries = [], list(REGION_QUERIES)
    level = None if scope.level is None else scope.level + 1
    if level:
        queries.append(f"omp_get_level() == {level}")
    outside = replace(scope.minus(keep_shared), queries=())
    if scope.wants(Feature.IF_CLAUSES, 0.4):
        clauses.append(f"if(parallel : {scope.rng.choice(('0', condition(outside), condition(outside)))})")
    if scope.wants(Feature.NUM_THREADS, 0.7):
        least = smallest_block(scope) if scope.whole_launch and level == 1 else 1
        size = max(least, scope.rng.choice(TEAM_SIZES))
        asked = size if scope.chance(0.75) else f"{value(outside, 0)} % {size - least + 1} + {least}"
        clauses.append(f"num_threads({asked})")
        queries.append(f"omp_get_num_threads() <= {size}")

    whole_launch = scope.whole_launch and level == 1 and not clauses

    copies: list[Variable] = []
    if scope.wants(Feature.PRIVATE_COPIES, 0.7):
        small = [v for v in outside.variables if v.named and not v.mapped and v.length <= 8]
        copies = scope.rng.sample(small, min(len(small), scope.rng.randint(1, 2)))
    if copies:
        clauses.append(f"firstprivate({', '.join(copy.text for copy in copies)})")

    inside = replace(
        scope.minus(copies).plus(*(copy.frozen() for copy in copies)),
        queries=tuple(queries),
        level=level,
        in_region=True,
        directly_in_teams=False,
        whole_launch=whole_launch,
        size_flag="",
        may_open_regions=scope.has(Feature.NESTED_REGIONS) and not scope.in_region,
    )
    return Team(clauses, inside, tuple(copies))


def light_body(scope: Scope) -> Code:
    return scope.block(2) if scope.chance(0.8 if scope.may_open_regions else 0.5) else []


def shared_loop(others: Scope, division: sharing.Division, plan: Schedule, *directive: str) -> Code:
    """A loop whose iterations the threads of a team share."""
    nest = division.nest(others)
    if plan.chunk:
        owner = f"{division.number} / {plan.chunk} % omp_get_num_threads() == omp_get_thread_num()"
        others = replace(others, queries=(*others.queries, owner))
    head = pragma(*directive, *division.clauses, plan.clause, nest.clause)
    return [head, *nest.header, *sharing.iteration(others, division, light_body), "}"]


def parallel_for(scope: Scope, directive: str = "parallel for", *clauses: str) -> Code:
    division = sharing.divide(scope, sharing.choose_trips(scope))
    team = open_team(scope, division.taken)
    others = team.scope.minus(division.taken).read_only()
    # An enclosing loop's reduction continues into this one, as in `teams distribute` around `parallel for`.
    for accumulator in scope.accumulators:
        if accumulator.clause and scope.chance(0.8):
            division.accumulators.append(accumulator)
            division.clauses.append(accumulator.clause)
    return shared_loop(others, division, schedule(team.scope), directive, *clauses, *team.clauses)


def sized_team(scope: Scope) -> Code:
    """Counts the threads of a region with `num_threads`. A generic kernel rounds the number, so a miss is only noted."""
    if not scope.size_flag:
        return []
    count, size = scope.name("n"), scope.rng.choice((2, 7, 8, 8, 31, 33, 48))
    head = pragma(f"parallel num_threads({size})")
    region = scope.rng.choice(
        (
            [f"{head} reduction(+ : {count})", f"{count} += 1;"],
            [head, "{", pragma("atomic"), f"{count} += 1;", "}"],
            [head, f"if (omp_get_thread_num() == {size - 1}) {count} = omp_get_num_threads();"],
        )
    )
    return [f"unsigned {count} = 0;", *region, f"if (!HOLDS({count} == {size})) {scope.size_flag} = 1;"]
