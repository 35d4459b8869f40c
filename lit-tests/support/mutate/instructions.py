"""Mutations of single instructions and their operands."""

import re
from dataclasses import replace

from mutate.module import NAME, Module, NotApplicableError, parse_call, split_operand

_ODD_INTEGERS = (0, 1, -1, 3, 31, 33, 1025, 65537, 2**31 - 1, -(2**31), 2**32, 2**61, 2**63 - 1, -(2**63))


def _odd_integer(module: Module, bits: int) -> int:
    return module.rng.choice([n for n in _ODD_INTEGERS if -(2 ** (bits - 1)) <= n < 2 ** (bits - 1)])


def _renamed(module: Module, line: str) -> str:
    return re.sub(rf"^  %{NAME} = ", f"  %{module.fresh('copy')} = ", line)


def drop_call(module: Module) -> None:
    number = module.pick_call()
    result = re.match(rf"  (%{NAME}) = ", module.lines.pop(number))
    if result:
        function = module.function_at(number)
        stand_in = module.rng.choice(("poison", "undef", "zeroinitializer"))
        for use in range(function.start + 1, function.end):
            module.lines[use] = re.sub(rf"{re.escape(result[1])}(?![-\w.$])", stand_in, module.lines[use])


def duplicate_call(module: Module) -> None:
    number = module.pick_call()
    point = module.rng.choice((number, module.pick_point(module.function_at(number))))
    module.insert(point, _renamed(module, module.lines[number]))


def move_call(module: Module) -> None:
    number = module.pick_call()
    line = module.lines.pop(number)
    module.insert(module.pick_point(module.function_at(number)), line)


def transplant_call(module: Module) -> None:
    """Copies a call into any function, so that a helper may initialize a kernel or a region open another."""
    call = parse_call(_renamed(module, module.lines[module.pick_call()]))
    arguments = [f"{split_operand(a)[0]} zeroinitializer" if "%" in a else a for a in call.arguments]
    module.insert(module.pick_point(), str(replace(call, arguments=arguments, tail="")))


def odd_argument(module: Module) -> None:
    number = module.pick_call()
    call = parse_call(module.lines[number])
    if not call.arguments:
        raise NotApplicableError
    position = module.rng.randrange(len(call.arguments))
    type_, _ = split_operand(call.arguments[position])
    values = ["undef", "poison", "zeroinitializer"]
    if bits := re.fullmatch(r"i(\d+)", type_):
        values += [str(_odd_integer(module, int(bits[1]))) for _ in range(5)]
        values.append(f"ptrtoint (ptr {module.pick_function().name} to {type_})")
    elif type_ == "ptr":
        values += [module.pick_function().name, "inttoptr (i64 8 to ptr)"]
    call.arguments[position] = f"{type_} {module.rng.choice(values)}"
    module.lines[number] = str(call)


def odd_size(module: Module) -> None:
    """Changes the size of an allocation, with or without its frees."""
    number = module.pick(r"= .*@__kmpc_alloc_shared\(i64 \d+\)")
    size = f"i64 {_odd_integer(module, 64)})"
    frees = module.find(
        rf"@__kmpc_free_shared\(ptr {re.escape(module.lines[number].split()[0])},", module.function_at(number)
    )
    for line in [number, *module.rng.choice((frees, frees, []))]:
        module.substitute(line, r"i64 -?\d+\)", size)


def odd_constant(module: Module) -> None:
    bits = module.rng.choice((32, 64))
    pattern = rf"\bi{bits} -?\d+"
    module.substitute(module.pick(rf"^  .*{pattern}"), pattern, f"i{bits} {_odd_integer(module, bits)}")


def odd_operand(module: Module) -> None:
    pattern = rf"\b(ptr|i1|i32|i64) %{NAME}"
    stand_in = module.rng.choice(("undef", "poison", "zeroinitializer"))
    module.substitute(module.pick(rf"^  .*{pattern}"), pattern, rf"\1 {stand_in}")


def other_pointer(module: Module) -> None:
    """Makes an instruction use another of the function's allocations, which may let that one escape."""
    site = module.pick(r"= .*@__kmpc_alloc_shared\(|= alloca (?!.*addrspace)")
    function = replace(module.function_at(site), start=site)
    module.substitute(module.pick(rf"ptr %{NAME}", function), rf"ptr %{NAME}", f"ptr {module.lines[site].split()[0]}")


def swap_operands(module: Module) -> None:
    if module.rng.random() < 0.4:
        pattern = rf"(store ptr |icmp \w+ \w+ |sub \w+ )(%{NAME})(, (?:ptr )?)(%{NAME}|-?\d+)"
        module.substitute(module.pick(pattern), pattern, r"\1\4\3\2")
        return
    number = module.pick_call()
    call = parse_call(module.lines[number])
    if len(call.arguments) < 2:
        raise NotApplicableError
    first, second = module.rng.sample(range(len(call.arguments)), 2)
    call.arguments[first], call.arguments[second] = call.arguments[second], call.arguments[first]
    module.lines[number] = str(call)


def use_allocation_oddly(module: Module) -> None:
    """Adds a use of an allocation that front ends do not make."""
    site = module.pick(r"= .*@__kmpc_alloc_shared\(")
    pointer, result = module.lines[site].split()[0], f"%{module.fresh('odd')}"
    use = module.rng.choice(
        (
            f"{result} = ptrtoint ptr {pointer} to i64",
            f"{result} = freeze ptr {pointer}",
            f"{result} = addrspacecast ptr {pointer} to ptr addrspace(3)",
            f"{result} = insertvalue {{ ptr, i32 }} poison, ptr {pointer}, 0",
            f"{result} = getelementptr i8, ptr {pointer}, <2 x i64> <i64 0, i64 -8>",
            f"{result} = load <vscale x 2 x i32>, ptr {pointer}",
            f"{result} = cmpxchg ptr {pointer}, ptr null, ptr {pointer} seq_cst seq_cst",
            f"{result} = atomicrmw uinc_wrap ptr {pointer}, i32 1 monotonic",
            f"{result} = va_arg ptr {pointer}, i32",
            f"store volatile i256 -1, ptr {pointer}, align 4096",
            f"store ptr {pointer}, ptr {pointer}",
            f"call void {pointer}(ptr {pointer})",
            f'call void asm sideeffect "", "r"(ptr {pointer})',
        )
    )
    module.insert(module.pick_point(replace(module.function_at(site), start=site)), f"  {use}")


def token_operand(module: Module) -> None:
    number, token = module.pick_call(), f"%{module.fresh('token')}"
    call = parse_call(module.lines[number])
    attributes, comma, metadata = call.tail.partition(", !")
    module.lines[number] = str(
        replace(call, tail=f'{attributes} [ "odd"(token {token}, token none) ]{comma}{metadata}')
    )
    module.insert(number, f"  {token} = call token @llvm.odd.token()")
    _declare(module, "declare token @llvm.odd.token()")


def metadata_operand(module: Module) -> None:
    number = module.pick_call()
    arguments = parse_call(module.lines[number]).arguments
    wrapped = " ".join(split_operand(module.rng.choice(arguments))) if arguments else "!{null}"
    module.insert(number, f'  call void @llvm.odd.metadata(metadata {wrapped}, metadata !"odd")')
    _declare(module, "declare void @llvm.odd.metadata(metadata, metadata)")


def target_type_operand(module: Module) -> None:
    handle = f"%{module.fresh('handle')}"
    module.insert(
        module.pick_point(),
        f'  {handle} = call target("odd") @odd.handle(target("odd") poison)',
        f'  call target("odd") @odd.handle(target("odd") {handle})',
    )
    _declare(module, 'declare target("odd") @odd.handle(target("odd"))')


def _declare(module: Module, declaration: str) -> None:
    if declaration not in module.lines:
        module.lines.append(declaration)


MUTATIONS = (
    drop_call,
    duplicate_call,
    move_call,
    transplant_call,
    odd_argument,
    odd_size,
    odd_constant,
    odd_operand,
    other_pointer,
    swap_operands,
    use_allocation_oddly,
    token_operand,
    metadata_operand,
    target_type_operand,
)
