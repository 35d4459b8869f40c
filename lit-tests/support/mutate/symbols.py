"""Mutations of functions, globals, kernel environments and module metadata."""

import re
from dataclasses import replace

from mutate.module import NAME, RUNTIME, Module, NotApplicableError, parse_call, split_list

_LINKAGES = ("", "internal ", "private ", "weak ", "weak_odr ", "linkonce ", "linkonce_odr ", "available_externally ")
_LINKAGE_AND_VISIBILITY = rf"(?:{'|'.join(_LINKAGES[1:])})?(?:dso_local )?(?:hidden |protected )?"
_ENVIRONMENT = r'^@.*_kernel_environment"? = '


def _runtime_function(module: Module) -> str:
    callee = parse_call(module.lines[module.pick_call()]).callee
    if not re.fullmatch(RUNTIME, callee):
        raise NotApplicableError
    return callee


def change_signature(module: Module) -> None:
    """Changes a runtime function's parameters in its declaration, in its calls, or in both."""
    name, rng = _runtime_function(module), module.rng
    where = rng.choice((r"declare ", r"  ", r"(declare |  )", r"(declare |  )"))
    kept, extra = rng.choice((0, 1, 2, 99, -1)), rng.choice(([], [], ["i8"], ["double", "ptr"]))
    for number in module.find(rf"^{where}.*{name}\("):
        call = parse_call(module.lines[number])
        suffix = "" if call.head.startswith("declare") else " zeroinitializer"
        arguments = call.arguments[:kept] + [type_ + suffix for type_ in extra]
        # Attributes such as `allocsize` name parameters.
        module.lines[number] = str(replace(call, arguments=arguments, tail=re.sub(r" #\d+", "", call.tail)))


def change_result_type(module: Module) -> None:
    name, type_ = _runtime_function(module), module.rng.choice(("void", "i64", "ptr", "{ ptr, i32 }"))
    number = module.pick(rf"^declare .*{name}\(")
    module.lines[number] = str(replace(parse_call(module.lines[number]), head=f"declare {type_} ", tail=""))
    if module.rng.random() < 0.5:
        for use in module.find(rf"^  call void {name}\("):
            module.substitute(use, "call void", f"call {type_}")


def define_runtime_function(module: Module) -> None:
    number = module.pick(rf"^declare .*{_runtime_function(module)}\(")
    header = module.lines[number].replace("declare ", f"define {module.rng.choice(_LINKAGES)}", 1)
    module.lines[number : number + 1] = [header + " {", "entry:", "  unreachable", "}"]


def take_address(module: Module) -> None:
    name = _runtime_function(module) if module.rng.random() < 0.6 else module.pick_function().name
    holder = f"@{module.fresh('holder')}"
    if module.rng.random() < 0.3:
        module.insert(module.pick_point(), f"  store ptr {name}, ptr {holder}")
        module.lines.append(f"{holder} = global ptr null")
    else:
        forms = (f"global ptr {name}", f"constant i64 ptrtoint (ptr {name} to i64)", f"alias void (), ptr {name}")
        module.lines.append(f"{holder} = {module.rng.choice(forms)}")


def call_through_alias(module: Module) -> None:
    function, alias = module.pick_function(), f"@{module.fresh('alias')}"
    use = rf"{re.escape(function.name)}(?=[(,])"
    module.substitute(module.pick(rf"^  .*{use}"), use, alias)
    module.lines.append(f"{alias} = {module.rng.choice(('', 'weak ', 'internal '))}alias void (), ptr {function.name}")


def change_linkage(module: Module) -> None:
    number = module.pick(module.rng.choice(("^define ", "^define ", "^@", _ENVIRONMENT)))
    module.substitute(number, rf"^(define |@{NAME} = ){_LINKAGE_AND_VISIBILITY}", rf"\1{module.rng.choice(_LINKAGES)}")


def drop_body(module: Module) -> None:
    function = module.pick_function()
    header = parse_call(re.sub(rf"^define {_LINKAGE_AND_VISIBILITY}", "declare ", module.lines[function.start]))
    module.lines[function.start : function.end + 1] = [str(replace(header, tail=""))]


def clone_function(module: Module) -> None:
    """A second copy; of a kernel, one that shares its environment."""
    function = module.pick_function()
    header = replace(parse_call(module.lines[function.start]), callee=f"@{module.fresh('clone')}")
    module.lines += [str(header), *module.lines[function.start + 1 : function.end + 1]]


def odd_name(module: Module) -> None:
    """Renames a function to text that needs quoting, or that is no UTF-8."""
    old = re.escape(module.pick_function().name)
    new = '@"' + module.fresh(module.rng.choice(("a b", r"\22\5C", r"\FF\FE", r"\01", "é\\0A", "x" * 2000))) + '"'
    module.lines = [re.sub(rf"{old}(?![-\w.$])", lambda _: new, line) for line in module.lines]


def odd_environment_field(module: Module) -> None:
    number = module.pick(_ENVIRONMENT)
    if module.rng.random() < 0.5:
        module.substitute(number, r"\bi8 -?\d+", f"i8 {module.rng.choice((0, 1, 2, 3, 6, -1, 'undef', 'poison'))}")
    else:
        module.substitute(number, r"\bi32 -?\d+", f"i32 {module.rng.choice((0, 1, -1, 31, 1025, 2**31 - 1, 'undef'))}")


def odd_environment(module: Module) -> None:
    number = module.pick(_ENVIRONMENT)
    line = module.lines[number]
    parts = re.match(rf"(@{NAME} = ){_LINKAGE_AND_VISIBILITY}(.*?)(?:constant|global) (%{NAME} |\{{)", line)
    if not parts:
        raise NotApplicableError
    name, space, type_ = parts.groups()
    if type_ == "{":
        type_ = line[parts.start(3) : split_list(line, parts.start(3))[1]]
    module.lines[number] = module.rng.choice(
        (
            f"{name}external {space}constant {type_}",
            f"{name}{space}constant {type_} zeroinitializer",
            f"{name}{space}constant {type_} poison",
            f"{name}{space}constant i8 1",
            f"{name}{space}constant {{ {{ i8, i8 }} }} {{ {{ i8, i8 }} {{ i8 1, i8 1 }} }}",
            f'{name}{space}constant [4 x i8] c"\\01\\01\\01\\01"',
            line.replace("constant ", "global ", 1),
            line.replace("constant ", "externally_initialized global ", 1),
        )
    )


def odd_attribute(module: Module) -> None:
    number = module.pick(r"^attributes .*(thread_limit|work-group-size|maxntid|target-cpu|target-features)")
    if module.rng.random() < 0.2:
        module.substitute(number, r' "kernel"', "")
        return
    text = module.rng.choice(("", "0", "-1", "7,3", "1,2,3,4", "many", "99999999999999999999999"))
    pattern = r'("(?:omp_target_\w+|amdgpu-flat-work-group-size|nvvm.maxntid|target-cpu)")="[^"]*"'
    module.substitute(number, pattern, rf'\1="{text}"')


def odd_metadata(module: Module) -> None:
    number = module.pick(r'^!\d+ = !\{.*(!"kernel"|!"maxntid|!"openmp)')
    line = module.lines[number]
    start = line.index("{")
    operands, _ = split_list(line, start)
    position = module.rng.randrange(len(operands))
    operands[position : position + 1] = module.rng.choice(([], ["null"], ['!"odd"'], ["i64 -1"], ["!{}"]))
    module.lines[number] = f"{line[:start]}{{{', '.join(operands)}}}"


def add_shared_variable(module: Module) -> None:
    """The user's own shared memory, up to more than any target has."""
    name, size = f"@{module.fresh('shared')}", module.rng.choice((0, 1, 49000, 2**20, 2**40, 2**61))
    module.insert(module.pick_point(), f"  store i8 1, ptr addrspace(3) {name}")
    module.lines.append(f"{name} = internal addrspace(3) global [{size} x i8] poison")


MUTATIONS = (
    change_signature,
    change_result_type,
    define_runtime_function,
    take_address,
    call_through_alias,
    change_linkage,
    drop_body,
    clone_function,
    odd_name,
    odd_environment_field,
    odd_environment,
    odd_attribute,
    odd_metadata,
    add_shared_variable,
)
