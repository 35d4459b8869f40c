"""Helpers and calls to them. A call site reuses a helper that fits, or makes one that later sites may reuse."""

from collections.abc import Callable
from dataclasses import replace

from fuzz import declarations, sharing
from fuzz.expressions import ANYWHERE_QUERIES, REGION_QUERIES, condition, value, with_checksum
from fuzz.features import CONTAGIOUS, Feature
from fuzz.loops import schedule
from fuzz.regions import shared_loop
from fuzz.scope import Helper, Scope, Signature
from fuzz.storage import PAIR, UNSIGNED, Variable, constant, local
from fuzz.tree import Code, Node

_LINKAGES = ("static ", "static ", "static __attribute__((noinline)) ", "")

# Generates a call, given the arguments before `x` and a scope without the arrays among them.
Call = Callable[[Scope, list[str]], Code]


def _parameters(signature: Signature) -> str:
    parameters = ["unsigned *w"] * bool(signature.written) + ["const unsigned *r"] * bool(signature.read)
    return ", ".join(parameters + ["struct pair given"] * signature.takes_pair + ["unsigned x"])


def _callee_scope(caller: Scope, signature: Signature) -> Scope:
    variables = [constant("x")] + [local("s", PAIR)] * signature.takes_pair
    if signature.read:
        variables.append(Variable("r", UNSIGNED, signature.read, frozenset("r"), writable=False))
    if signature.written:
        variables.append(Variable("w", UNSIGNED, signature.written, frozenset("w")))
    # Whether a region in the callee is nested is the caller's business, so the callee nests none itself.
    return Scope(
        caller.source,
        caller.features - {Feature.NESTED_REGIONS},
        tuple(variables),
        min(caller.room, caller.rng.choice((4, 16, 200))),
        queries=ANYWHERE_QUERIES,
        depth=caller.depth,
        level=None,
        in_region=caller.in_region,
        may_open_regions=caller.may_open_regions and caller.wants(Feature.REGIONS_IN_CALLEES, 0.8),
    )


def _register(scope: Scope, name: str, signature: Signature, body: Code, *, worksharing: bool = False) -> Helper:
    elsewhere = scope.wants(Feature.OTHER_FILE)
    linkage = "" if scope.has(Feature.OTHER_FILE) else scope.rng.choice(_LINKAGES)
    prototype = f"{linkage}unsigned {name}({_parameters(signature)})"
    definition = Node(prototype + " {", *body, "}")
    helper = Helper(
        name,
        signature,
        prototype,
        definition,
        scope.features,
        scope.room,
        scope.may_open_regions,
        scope.in_region,
        elsewhere,
        worksharing,
    )
    scope.source.helpers.append(helper)
    return helper


def _new_helper(caller: Scope, signature: Signature) -> Helper:
    name = caller.name("f")
    start, scope = with_checksum(_callee_scope(caller, signature))
    scope = replace(scope, exits=(f"return {scope.checksum};",))
    if scope.wants(Feature.RECURSION, 0.6):
        body = _recursive_body(scope, name, signature)
    elif scope.wants(Feature.ARRAYS, 0.6):
        body = declarations.array_scope(scope)
    else:
        body = scope.block()
    # Clang hands a region the stack address of a by-value struct parameter, so regions get a copy instead.
    copy = ["struct pair s = given;"] * signature.takes_pair
    return _register(scope, name, signature, [*copy, *start, *body, *scope.exits])


def _recursive_body(scope: Scope, name: str, signature: Signature) -> Code:
    """Each frame has an array that is live across the call. The low bits of `x` count the frames left."""
    scope = scope.repeated(3)
    callee = name
    if scope.chance(0.3):
        forwarded = ["w"] * bool(signature.written) + ["r"] * bool(signature.read) + ["given"] * signature.takes_pair
        callee = scope.name("f")
        # Never offered to other call sites, as it needs more room than any has.
        forward: Code = [f"return {name}({', '.join([*forwarded, 'x'])}) + 1;"]
        _register(replace(scope, room=2**30), callee, signature, forward)

    def recurse(inner: Scope) -> Code:
        def call(arguments: Scope, texts: list[str]) -> Code:
            deeper = f"({value(arguments, 1)} & ~3u) + (x & 3) - 1"
            return _use_result(arguments, f"{callee}({', '.join([*texts, deeper])})")

        return [*inner.block(1), Node("if (x & 3) {", *_with_arguments(inner, signature, call), "}"), *inner.block(1)]

    return declarations.array_scope(scope, recurse, type_=UNSIGNED, least=max(signature.written, signature.read))


def _fits(scope: Scope, helper: Helper) -> bool:
    return (
        helper.room <= 2 * scope.room
        and helper.features & CONTAGIOUS <= scope.features
        and (not helper.may_open_regions or (scope.may_open_regions and helper.in_region >= scope.in_region))
        # A static function is out of reach from the other file.
        and not (scope.has(Feature.OTHER_FILE) and helper.prototype.startswith("static"))
    )


def _passable(variables: list[Variable], length: int) -> list[Variable]:
    return [v for v in variables if v.type is UNSIGNED and max(v.length, 1) >= length and (v.length or v.writable)]


def _with_arguments(scope: Scope, signature: Signature, call: Call, texts: tuple[str, ...] = ()) -> Code:
    """Finds disjoint arrays for a signature, declaring those that are missing."""
    length, candidates = signature.written, scope.writable()
    if not length:
        length, candidates = signature.read, list(scope.variables)
    if not length:
        pairs = [v.text for v in scope.variables if v.type is PAIR and not v.length] or [PAIR.convert(value(scope, 1))]
        return call(scope, [*texts, *[scope.pick(pairs)] * signature.takes_pair])
    if not (found := _passable(candidates, length)):
        return declarations.array_scope(
            scope, lambda inner: _with_arguments(inner, signature, call, texts), type_=UNSIGNED, least=length
        )
    chosen = scope.pick(found)
    offset = scope.rng.choice((0, 0, max(chosen.length, 1) - length))
    rest = replace(signature, written=0) if signature.written else replace(signature, read=0)
    text = chosen.address() + (f" + {offset}" if offset else "")
    return _with_arguments(scope.minus([chosen]), rest, call, (*texts, text))


def _use_result(scope: Scope, call: str) -> Code:
    if scope.chance(0.15):
        return [f"{call};"]
    result = scope.name("v")
    code: Code = [f"unsigned {result} = {call};", scope.mix(result)]
    return code + (scope.plus(constant(result)).block(1) if scope.chance(0.3) else [])


def _new_signature(scope: Scope) -> Signature:
    lengths = [min(max(v.length, 1), max(scope.room, 2), 70) for v in _passable(scope.writable(), 1)] or [2]
    written = scope.pick(lengths) if scope.chance(0.7) else 0
    return Signature(written, scope.rng.choice((0, 2, 4)), scope.wants(Feature.STRUCTS, 0.4))


def _helper(scope: Scope, signature: Signature | None = None) -> Helper | None:
    known = [h for h in scope.source.helpers if _fits(scope, h) and not h.worksharing]
    known = [h for h in known if signature in (None, h.signature)]
    if known and scope.chance(0.3 if signature else 0.6):
        return scope.rng.choice(known)
    if scope.source.statements_left <= 0 and not signature:
        return scope.rng.choice(known) if known else None
    return _new_helper(scope, signature or _new_signature(scope))


def call(scope: Scope) -> Code:
    helper = _helper(scope)
    if not helper:
        return []
    setup: Code = []
    callee = helper.name
    if scope.wants(Feature.FUNCTION_POINTERS, 0.6) and (other := _helper(scope, helper.signature)):
        callee, parameters = scope.name("p"), _parameters(helper.signature)
        if scope.chance(0.5):
            setup = [f"unsigned (*{callee})({parameters}) = {condition(scope)} ? {helper.name} : {other.name};"]
        else:
            setup = [f"unsigned (*{callee}[2])({parameters}) = {{{helper.name}, {other.name}}};"]
            callee += f"[{value(scope, 0)} % 2]"

    def direct(inner: Scope, texts: list[str]) -> Code:
        return _use_result(inner, f"{callee}({', '.join([*texts, value(inner, 1)])})")

    return ["{", *setup, *_with_arguments(scope, helper.signature, direct), "}"]


def _team_callee_scope(caller: Scope, signature: Signature) -> Scope:
    return replace(_callee_scope(caller, signature), may_open_regions=False, in_region=True, queries=REGION_QUERIES)


def worksharing_call(others: Scope, array: Variable) -> Code:
    """All threads call a helper whose orphaned loop writes `array` and ends in a barrier."""
    known = [h for h in others.source.helpers if h.worksharing and _fits(others, h)]
    known = [h for h in known if h.signature.written <= array.length]
    if known and others.chance(0.6):
        helper = others.rng.choice(known)
    else:
        signature = Signature(min(array.length, max(others.room, 2)), 0, False)
        scope = replace(_team_callee_scope(others, signature), room=others.room)
        division = sharing.divide(scope, signature.written)
        body = shared_loop(scope.minus(division.taken).read_only(), division, schedule(scope), "for")
        helper = _register(scope, scope.name("f"), signature, [*body, "return 0;"], worksharing=True)
    return [f"{helper.name}({array.text}, {value(others, 1)});"]
