"""Blocks that declare something: it is written, used by further statements, and read into the checksum."""

from collections.abc import Callable
from dataclasses import replace

from fuzz.expressions import condition, place, value
from fuzz.features import Feature
from fuzz.loops import schedule
from fuzz.regions import open_team
from fuzz.scope import Scope
from fuzz.storage import OTHER_TYPES, PAIR, UNSIGNED, Type, Variable, constant, local
from fuzz.tree import Code, Node, pragma

Body = Callable[[Scope], Code]


def choose_type(scope: Scope) -> Type:
    if scope.wants(Feature.STRUCTS, 0.25):
        return PAIR
    if scope.has(Feature.REDUCTIONS) and scope.wants(Feature.ARRAY_REDUCTIONS, 0.4):
        return scope.rng.choice([type_ for type_ in OTHER_TYPES if type_.has_eight_bytes])
    return scope.rng.choice(OTHER_TYPES) if scope.wants(Feature.MIXED_TYPES, 0.55) else UNSIGNED


def _in_parallel(scope: Scope, probability: float) -> bool:
    return scope.may_open_regions and scope.wants(Feature.REGIONS, probability)


def _new_array(scope: Scope, type_: Type | None = None, least: int = 1) -> Variable:
    length = scope.rng.choice([n for n in (2, 3, 4, 8, 17, 32, 40, 64, 100) if n <= max(scope.room, 4)])
    return local(scope.name("a"), type_ or choose_type(scope), max(length, least))


def _each(array: Variable, index: str) -> str:
    return f"for (unsigned {index} = 0; {index} < {array.length}; {index}++)"


def _first_write(scope: Scope, array: Variable) -> Code:
    if array.type.any_bytes and scope.wants(Feature.MEMORY_INTRINSICS, 0.4):
        return [f"__builtin_memset({array.text}, {value(scope, 0)} & 255, {array.length} * sizeof *{array.text});"]
    index, head = scope.name("i"), []
    if _in_parallel(scope, 0.55):
        team = open_team(scope, [])
        head, scope = [pragma("parallel for", *team.clauses, schedule(team.scope).clause)], team.scope
    element = array.type.convert(f"{index} * 7 + {value(scope.plus(constant(index)), 1)}")
    return [*head, f"{_each(array, index)} {array.text}[{index}] = {element};"]


def _last_read(scope: Scope, variable: Variable) -> Node:
    if not variable.length or scope.chance(0.25):
        return Node(scope.mix(variable.type.read(place(scope, variable))))
    index = scope.name("i")
    element = variable.type.read(f"{variable.text}[{index}]")
    if scope.has(Feature.REDUCTIONS) and _in_parallel(scope, 0.35):
        total = scope.name("v")
        return Node(
            f"unsigned {total} = 0;",
            pragma(f"parallel for reduction(+ : {total})"),
            f"{_each(variable, index)} {total} += {element} * (2 * {index} + 1);",
            scope.mix(total),
        )
    return Node(f"{_each(variable, index)} {scope.mix(element)}")


def scalar_scope(scope: Scope, body: Body = Scope.block) -> Code:
    code: Code = ["{"]
    scalars = [local(scope.name("v"), choose_type(scope)) for _ in range(scope.rng.randint(1, 3))]
    for scalar in scalars:
        code.append(Node(f"{scalar.declaration()} = {scalar.type.convert(value(scope))};"))
        scope = scope.plus(scalar)
    return [*code, *body(scope), *(_last_read(scope, scalar) for scalar in scalars), "}"]


def table_scope(scope: Scope) -> Code:
    """An array that starts as a copy of a constant. Most are never written."""
    table = _new_array(scope, UNSIGNED)
    elements = ", ".join(f"{scope.rng.randrange(1000)}u" for _ in range(table.length))
    inner = scope.plus(table if scope.chance(0.3) else table.frozen())
    return ["{", f"{table.declaration()} = {{{elements}}};", *inner.block(), _last_read(inner, table), "}"]


def array_scope(scope: Scope, body: Body = Scope.block, *, type_: Type | None = None, least: int = 1) -> Code:
    array = _new_array(scope, type_, least)
    if scope.wants(Feature.ALIGNED_ARRAYS):
        alignment = scope.rng.choice(
            (8, 16)
        )  # the runtime's allocator, which a tight budget falls back on, gives no more
        # Through a volatile, or the compiler would take the alignment for granted.
        address = scope.name("v")
        array = replace(array, over_aligned=True)
        start = [
            f"{array.declaration()} __attribute__((aligned({alignment})));",
            *_first_write(scope, array),
            f"volatile unsigned long {address} = (unsigned long){array.text};",
            scope.mix(f"(unsigned)({address} % {alignment})"),
        ]
    else:
        start = [f"{array.declaration()};", *_first_write(scope, array)]
    inner = scope.plus(array)
    return ["{", Node(*start), *body(inner), _last_read(inner, array), "}"]


def consecutive_scopes(scope: Scope) -> Code:
    """Arrays that may share bytes, often with nothing between the last read of one and the first write of the next."""

    def short() -> Node:
        return Node(*array_scope(scope, lambda inner: inner.block(1) if inner.chance(0.6) else []))

    if scope.wants(Feature.BRANCHES, 0.3):
        return [f"if ({condition(scope)}) {{", short(), "} else {", short(), "}"]
    return [short() for _ in range(scope.rng.randint(2, 3))]


def carried_array(scope: Scope) -> Code:
    """An array that is first written inside a loop and lives around its back edge, across another array's life."""
    counter, rounds = scope.name("i"), scope.rng.randint(2, 3)
    inner = replace(scope.repeated(rounds).plus(constant(counter)), exits=())
    array = _new_array(inner)
    using = inner.plus(array)
    use = Node(f"if ({counter} == 0) {{", *_first_write(inner, array), "}", *using.block(2), _last_read(using, array))
    parts = [use, Node(*array_scope(inner, lambda other: other.block(1)))]
    scope.rng.shuffle(parts)
    return [
        f"{array.declaration()};",
        f"for (unsigned {counter} = 0; {counter} < {rounds}; {counter}++) {{",
        *parts,
        "}",
    ]


def _writable_arrays(scope: Scope) -> list[Variable]:
    return [variable for variable in scope.writable() if variable.length and variable.type is UNSIGNED]


def _pointer(scope: Scope, target: str) -> tuple[str, str]:
    """The declaration and the text of a pointer, which may be kept in a struct or a table."""
    name = scope.name("p")
    return scope.rng.choice(
        (
            (f"unsigned *{name} = {target};", name),
            (f"struct view {name} = {{1, {target}}};", f"{name}.data"),
            (f"unsigned *{name}[2] = {{0, {target}}};", f"{name}[1]"),
        )
    )


def pointer_scope(scope: Scope) -> Code:
    """A pointer to either of two arrays, of which one is often local and the other mapped."""
    arrays = _writable_arrays(scope)
    if len(arrays) < 2:
        return array_scope(scope, pointer_scope, type_=UNSIGNED)
    first = scope.pick(arrays)
    second = scope.rng.choice([array for array in arrays if array is not first])
    declaration, text = _pointer(scope, f"{condition(scope)} ? {first.text} : {second.text}")
    pointer = Variable(text, UNSIGNED, min(first.length, second.length), first.roots | second.roots)
    # Enclosing swaps are off while this pointer lives: they would move its target to the other root.
    inner = replace(scope.plus(pointer), rebinds=(f"{text} = {first.text};", f"{text} = {second.text};"))
    return ["{", Node(declaration), *inner.block(), _last_read(inner, pointer), "}"]


def swapped_pointers(scope: Scope) -> Code:
    """Pointers that trade two arrays in a loop. They never overlap, so a region may read one and write the other."""
    arrays = _writable_arrays(scope)
    first = arrays[-1] if arrays else None
    apart = _writable_arrays(scope.minus(arrays[-1:]))
    if not first or not apart:
        return array_scope(scope, swapped_pointers, type_=UNSIGNED)
    second = scope.pick(apart)
    (declare_front, front), (declare_back, back) = _pointer(scope, first.text), _pointer(scope, second.text)
    length = min(first.length, second.length)
    pointers = [Variable(text, UNSIGNED, length, frozenset({text})) for text in (front, back)]
    swap = f"{{ unsigned *other = {front}; {front} = {back}; {back} = other; }}"
    counter, rounds = scope.name("i"), scope.rng.randint(2, 3)
    inner = scope.minus([first, second]).repeated(rounds).plus(constant(counter), *pointers)
    inner = replace(inner, rebinds=(swap,))
    step = Node(*_first_write(inner.minus(pointers[1:]), pointers[1]))
    loop = f"for (unsigned {counter} = 0; {counter} < {rounds}; {counter}++) {{"
    return ["{", declare_front, declare_back, loop, step, *inner.block(2), Node(swap), "}", "}"]
