"""Divides writable storage among the concurrent iterations of a loop, so that their order cannot show."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from fuzz.expressions import blend, place, value, with_checksum
from fuzz.features import Feature
from fuzz.loops import Loop, loop
from fuzz.scope import Scope
from fuzz.storage import UNSIGNED, Accumulator, Variable, constant
from fuzz.tree import Code, Node, pragma


@dataclass
class Division:
    """The rights of iteration `number`, one of at most `trips`."""

    number: str
    trips: int
    taken: list[Variable] = field(default_factory=list)  # hidden from everyone, but for the uses below
    setup: list[str] = field(default_factory=list)
    own: list[Variable] = field(default_factory=list)
    accumulators: list[Accumulator] = field(default_factory=list)
    assigned_first: list[Variable] = field(default_factory=list)
    one_writer: list[Variable] = field(default_factory=list)
    ticket_counters: list[Variable] = field(default_factory=list)
    guarded: list[Variable] = field(default_factory=list)  # updated under `critical`
    clauses: list[str] = field(default_factory=list)

    def nest(self, scope: Scope) -> Loop:
        """Stock finds the last trip wrongly in chunked loops of unsigned index, and `lastprivate` needs it."""
        full = bool(self.assigned_first)
        return loop(scope, self.number, self.trips, plain=full and not scope.has(Feature.MENDED_SHAPES), full=full)


Claim = Callable[[Scope, Division, Variable], bool]


def elements(scope: Scope, division: Division, array: Variable) -> bool:
    if array.length < division.trips:
        return False
    number, width = division.number, array.length // division.trips
    if width > 1 and scope.chance(0.7):
        return slices(scope, division, array)
    shift = scope.rng.randrange(array.length)
    index = scope.rng.choice(
        (number, number, f"{array.length - 1} - {number}", f"({number} + {shift}) % {array.length}")
    )
    division.own.append(array.part(f"{array.text}[{index}]"))
    return True


def slices(scope: Scope, division: Division, array: Variable) -> bool:
    width = array.length // division.trips
    if width:
        row = scope.name("row")
        division.setup.append(f"{array.type.name} *{row} = {array.text} + {division.number} * {width};")
        division.own.append(array.part(row, width))
    return width > 0


def atomic(scope: Scope, division: Division, variable: Variable) -> bool:
    if not scope.has(Feature.ATOMICS) or not variable.type.atomics:
        return False
    if variable.type is UNSIGNED and variable.length > 1 and scope.chance(0.3):
        division.ticket_counters.append(variable)
    else:
        division.accumulators.append(Accumulator(variable, scope.rng.choice(variable.type.atomics)))
    return True


def reduction(scope: Scope, division: Division, variable: Variable) -> bool:
    if not scope.has(Feature.REDUCTIONS) or not variable.named or not variable.type.reductions:
        return False
    item = variable.text
    if variable.length:
        # Clang gives the private copy of a section the array's alignment in its accesses, but not in memory.
        is_mended = scope.has(Feature.MENDED_SHAPES)
        if not scope.has(Feature.ARRAY_REDUCTIONS) or (variable.over_aligned and not is_mended):
            return False
        # Clang shuffles a section in words of eight bytes, and takes their alignment for granted.
        length = min(variable.length, scope.rng.randint(2, 4)) if variable.type.has_eight_bytes or is_mended else 1
        start = scope.rng.choice((0, variable.length - length))
        item += "" if length == variable.length else f"[{start}:{length}]"
        variable = variable.part(f"({variable.text} + {start})", length)
    operator = scope.rng.choice(variable.type.reductions)
    clause = f"reduction({operator} : {item})"
    division.accumulators.append(Accumulator(variable, operator, clause))
    division.clauses.append(clause)
    return True


def lastprivate(scope: Scope, division: Division, variable: Variable) -> bool:
    if not scope.has(Feature.LASTPRIVATE) or not variable.named or variable.length:
        return False
    division.assigned_first.append(variable)
    division.clauses.append(f"lastprivate({variable.text})")
    return True


def one_writer(scope: Scope, division: Division, variable: Variable) -> bool:
    if scope.has(Feature.ONE_WRITER):
        division.one_writer.append(variable)
    return scope.has(Feature.ONE_WRITER)


def critical(scope: Scope, division: Division, variable: Variable) -> bool:
    is_fit = scope.has(Feature.CRITICAL) and variable.type is UNSIGNED
    division.guarded += [variable] * is_fit
    return is_fit


LOOP_CLAIMS: tuple[Claim, ...] = (elements, elements, atomic, critical, reduction, reduction, lastprivate, one_writer)


def choose_trips(scope: Scope) -> int:
    """Often the length of an array, and often more or fewer than a team has threads."""
    lengths = [variable.length for variable in scope.writable() if variable.length > 1]
    trips = scope.pick(lengths) if lengths and scope.chance(0.8) else scope.rng.choice((1, 5, 32, 33, 70, 150))
    return max(1, min(trips, max(scope.room, 3)))


def divide(scope: Scope, trips: int, claims: tuple[Claim, ...] = LOOP_CLAIMS, most: int = 3) -> Division:
    """Claims some of the scope's writable variables; at least one, if it has any."""
    division = Division(scope.name("k"), trips)
    wanted = scope.rng.randint(1, most)
    for _ in range(4 * wanted):
        free = scope.minus(division.taken).writable()
        if not free or len(division.taken) == wanted:
            break
        variable = scope.pick(free)
        order = scope.rng.sample(claims, len(claims))
        if reduction in claims and variable.length and variable.type.has_eight_bytes:
            order.insert(0, reduction)  # such arrays are few, and no others make sections of several elements
        if any(claim(scope, division, variable) for claim in order):
            division.taken.append(variable)
    if not division.taken and scope.writable():
        division.taken.append(scope.pick(scope.writable()))
        division.one_writer.append(division.taken[0])
    return division


def iteration(others: Scope, division: Division, body: Callable[[Scope], Code]) -> Code:
    """One iteration. `others` is what all threads may read meanwhile."""
    scope = others.repeated(division.trips).plus(constant(division.number))
    code: Code = [*division.setup, *(f"{v.text} = {v.type.convert(value(scope))};" for v in division.assigned_first)]
    # Clang leaves the `lastprivate` copy of a `distribute` loop on the stack, where stock's regions cannot reach it.
    is_in_reach = scope.in_region or scope.has(Feature.MENDED_SHAPES)
    scope = scope.plus(*division.own, *(division.assigned_first if is_in_reach else []))
    start, scope = with_checksum(replace(scope, accumulators=(*scope.accumulators, *division.accumulators)))
    code += start + body(scope)

    checksum = scope.checksum
    for variable in division.own + division.assigned_first:
        code.append(Node(blend(place(scope, variable), variable, checksum)))
    for accumulator in division.accumulators:
        code.append(Node(*accumulator.update(place(scope, accumulator.variable), checksum)))
    for variable in division.one_writer:
        chosen = scope.rng.choice((0, division.trips - 1, scope.rng.randrange(division.trips)))
        code.append(Node(f"if ({division.number} == {chosen}) {blend(place(scope, variable), variable, checksum)}"))
    for variable in division.guarded:
        code.append(Node(pragma("critical"), f"{place(scope, variable)} += {checksum};"))
    if not scope.directly_in_teams:
        code += [_ticket(scope, counter) for counter in division.ticket_counters]
    return code


def _ticket(scope: Scope, counter: Variable) -> Node:
    """Who draws which ticket varies; the set of tickets drawn does not."""
    ticket = scope.name("t")
    return Node(
        f"unsigned {ticket};",
        "#pragma omp atomic capture",
        f"{ticket} = {counter.text}[0]++;",
        "#pragma omp atomic",
        f"{counter.text}[1] += {ticket} * {ticket};",
    )


def exclusive(others: Scope, owned: list[Variable]) -> Code:
    """A block that one thread runs while it alone has `owned`."""
    start, scope = with_checksum(others.plus(*owned))
    results = [Node(blend(place(scope, variable), variable, scope.checksum)) for variable in owned]
    return ["{", *start, *scope.block(2), *results, "}"]
