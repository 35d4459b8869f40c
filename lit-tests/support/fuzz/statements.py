"""Statements of one thread, and the table that blocks draw from."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from fuzz import calls, constructs, counters, declarations, library, phases, regions
from fuzz.expressions import blend, condition, place, value
from fuzz.features import Feature
from fuzz.scope import Scope
from fuzz.storage import PAIR, UNSIGNED, Variable, constant
from fuzz.tree import Code, Node

MAX_DEPTH = 6


def _observe(scope: Scope) -> Code:
    return [scope.mix(value(scope))]


def _assign(scope: Scope) -> Code:
    if not scope.writable():
        return []
    variable = scope.pick(scope.writable())
    target = place(scope, variable)
    if variable.type is PAIR and scope.chance(0.6):
        return [f"{target}.{scope.rng.choice('abc')} ^= {value(scope)};"]
    if scope.chance(0.2):
        return [f"{target} = {variable.type.convert(value(scope))};"]
    return [blend(target, variable, value(scope))]


def _word(scope: Scope) -> str | None:
    """A writable `unsigned`, as often in mapped memory as in a late local."""
    words = [variable for variable in scope.writable() if variable.type is UNSIGNED]
    return place(scope, scope.rng.choice(words)) if words else None


def _accumulate(scope: Scope) -> Code:
    allowed = [a for a in scope.accumulators if a.clause or not scope.directly_in_teams]
    if not allowed:
        return []
    accumulator = scope.pick(allowed)
    return [*accumulator.update(place(scope, accumulator.variable), value(scope))]


def _atomic(scope: Scope) -> Code:
    if scope.directly_in_teams or not (word := _word(scope)):
        return []
    # The operands of an atomic construct must not read its target, so they are computed before it.
    target, old, operand = scope.name("p"), scope.name("v"), scope.name("v")
    clause, statement = scope.rng.choice(
        (
            ("capture", f"{{ {old} = *{target}; *{target} += {operand}; }}"),
            ("capture", f"{old} = *{target} ^= {operand};"),
            ("capture", f"{{ {old} = *{target}; *{target} = {operand}; }}"),
            ("capture", f"{old} = *{target} *= {operand} | 1;"),
            ("read", f"{old} = *{target};"),
            ("write", f"*{target} = {operand};"),
            ("update", f"*{target} -= {operand};"),
        )
    )
    setup = f"unsigned *{target} = &{word}, {old} = 0, {operand} = {value(scope, 1)};"
    code: Code = ["{", setup, f"#pragma omp atomic {clause}", statement, scope.mix(old)]
    return [*code, *(scope.plus(constant(old)).block(1) if scope.chance(0.4) else []), "}"]


def _volatile(scope: Scope) -> Code:
    if not (word := _word(scope)):
        return []
    access = f"*(volatile unsigned *)&{word}"
    return [scope.rng.choice((f"{access} += {value(scope, 1)};", scope.mix(access)))]


def _bytes(scope: Scope, array: Variable, most: int) -> str:
    count = most if scope.chance(0.7) else f"{value(scope, 0)} % {most + 1}"
    return f"{count} * sizeof({array.type.name})"


def _memory_intrinsic(scope: Scope) -> Code:
    arrays = [variable for variable in scope.writable() if variable.length]
    if not arrays:
        return []
    target = scope.pick(arrays)
    # At most half of a mapped array is overwritten, or it would hide earlier errors.
    most = min(max(1, target.length // 2) if target.mapped else target.length, max(scope.room, 4))
    sources = [v for v in scope.minus([target]).variables if v.length and v.type is target.type]
    if sources and scope.chance(0.6):
        source = scope.pick(sources)
        call = f"memcpy({target.text}, {source.text}, {_bytes(scope, target, min(most, source.length))})"
    elif target.type.any_bytes and scope.chance(0.7):
        call = f"memset({target.text}, {value(scope, 0)} & 255, {_bytes(scope, target, most)})"
    else:
        call = f"memmove({target.text} + 1, {target.text}, {_bytes(scope, target, most - 1)})"
    return [f"__builtin_{call};", Node(blend(place(scope, target), target, value(scope, 1)))]


def _copy_struct(scope: Scope) -> Code:
    pairs = [variable for variable in scope.variables if variable.type is PAIR]
    targets = [pair for pair in pairs if pair.writable]
    if not targets:
        return []
    return [f"{place(scope, scope.pick(targets))} = {place(scope, scope.rng.choice(pairs))};"]


def _rebind(scope: Scope) -> Code:
    return [scope.rng.choice(scope.rebinds)] if scope.rebinds else []


def _exit(scope: Scope) -> Code:
    return [f"if ({value(scope, 1)} % 4 == 0) {scope.rng.choice(scope.exits)}"] if scope.exits else []


def _branch(scope: Scope) -> Code:
    if scope.chance(0.2):
        cases = [Node(f"case {n}: {{", *scope.block(1), "}", *["break;"] * scope.chance(0.7)) for n in range(3)]
        return [f"switch ({value(scope, 1)} % 4) {{", *cases, "}"]
    code: Code = [f"if ({condition(scope)}) {{", *scope.block(2)]
    return [*code, *(["} else {", *scope.block(2)] if scope.chance(0.5) else []), "}"]


def _loop(scope: Scope) -> Code:
    counter, rounds = scope.name("i"), scope.rng.randint(2, 3)
    bound = scope.rng.choice((str(rounds), f"{value(scope, 0)} % {rounds + 1}"))
    inner = replace(scope.repeated(rounds).plus(constant(counter)), exits=(*scope.exits, "break;", "continue;"))
    return [f"for (unsigned {counter} = 0; {counter} < {bound}; {counter}++) {{", *inner.block(), "}"]


def _read_then_write(scope: Scope) -> Code:
    """A thread that read the word late would see the write, and take the other path."""
    if not (word := _word(scope)):
        return []
    old = scope.name("v")
    inner = scope.plus(constant(old))
    return [
        f"unsigned {old} = {word};",
        f"{word} = {old} + 1;",
        Node(f"if ({old} % 2) {{", *inner.block(2), "} else {", *inner.block(1), "}"),
        scope.mix(old),
    ]


def region(scope: Scope) -> Code:
    if not scope.may_open_regions:
        return []
    if not scope.writable():
        return declarations.scalar_scope(scope, region)
    if not scope.in_region and scope.wants(Feature.PUBLISHED_LOCALS, 0.3):
        return phases.published_locals(scope)
    return phases.parallel(scope) if scope.wants(Feature.PHASES, 0.6) else regions.parallel_for(scope)


@dataclass(frozen=True)
class Kind:
    generate: Callable[[Scope], Code]  # gives nothing where the statement does not apply
    weight: float
    feature: Feature | None = None
    nests: bool = False


KINDS = (
    Kind(_observe, 1),
    Kind(_assign, 4),
    Kind(_accumulate, 2),
    Kind(_rebind, 3),
    Kind(_volatile, 2, Feature.VOLATILE),
    Kind(_memory_intrinsic, 2, Feature.MEMORY_INTRINSICS),
    Kind(_copy_struct, 2, Feature.STRUCTS),
    Kind(_exit, 2, Feature.EARLY_EXITS),
    Kind(counters.own_counter, 2, Feature.ATOMIC_LOCALS),
    Kind(library.call, 1, Feature.LIBRARY_NAMES),
    Kind(regions.sized_team, 3, Feature.EXACT_TEAM_SIZES),
    Kind(constructs.control_routine, 3, Feature.CONTROL_ROUTINES),
    # These calls go on after the allowance is spent, as it mostly is in the bodies of regions.
    Kind(calls.call, 3, Feature.OTHER_FILE),
    Kind(calls.call, 1, Feature.CALLS),
    Kind(_atomic, 2, Feature.ATOMICS, nests=True),
    Kind(_branch, 2, Feature.BRANCHES, nests=True),
    Kind(_loop, 2, Feature.LOOPS, nests=True),
    Kind(_read_then_write, 2, Feature.READ_THEN_WRITE, nests=True),
    Kind(region, 7, Feature.REGIONS, nests=True),
    Kind(calls.call, 4, Feature.CALLS, nests=True),
    Kind(constructs.task, 4, Feature.TASKS, nests=True),
    Kind(constructs.allocated_array, 3, Feature.ALLOCATORS, nests=True),
    Kind(declarations.scalar_scope, 2, nests=True),
    Kind(declarations.array_scope, 3, Feature.ARRAYS, nests=True),
    Kind(declarations.table_scope, 3, Feature.CONSTANT_TABLES, nests=True),
    Kind(declarations.consecutive_scopes, 2, Feature.CONSECUTIVE_SCOPES, nests=True),
    Kind(declarations.carried_array, 1.5, Feature.CARRIED_ARRAYS, nests=True),
    Kind(declarations.pointer_scope, 2, Feature.POINTERS, nests=True),
    Kind(declarations.swapped_pointers, 1.5, Feature.SWAPPED_POINTERS, nests=True),
)


def block(scope: Scope, count: int) -> Code:
    """`count` statements. They stop nesting once the kernel's allowance is spent."""
    code: Code = []
    while len(code) < count:
        may_nest = scope.source.statements_left > 0 and scope.depth < MAX_DEPTH
        kinds = [k for k in KINDS if (k.feature is None or scope.has(k.feature)) and (may_nest or not k.nests)]
        # Deep blocks nest less, so that the first statement of a kernel does not use up the allowance.
        (kind,) = scope.rng.choices(kinds, [k.weight / (max(1, scope.depth - 1) if k.nests else 1) for k in kinds])
        scope.source.statements_left -= kind.nests
        if statement := kind.generate(scope):
            code.append(Node(*statement))
        else:
            scope.source.statements_left += kind.nests
    return code
