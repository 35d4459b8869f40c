"""Mutations of branches and of the call graph."""

import re
from dataclasses import replace

from mutate.module import NAME, Module, NotApplicableError, parse_call, split_operand


def redirect_branch(module: Module) -> None:
    number = module.pick(r"^  (br|switch) ")
    target = module.rng.choice(module.labels(module.function_at(number)))
    module.substitute(number, rf"label %{NAME}", f"label %{target}")


def add_edge(module: Module) -> None:
    """A jump from the middle of a block to any block: a loop around an allocation, or a second way into a loop."""
    number, rest = module.pick_point(), module.fresh("rest")
    target = module.rng.choice(module.labels(module.function_at(number)))
    module.insert(number, f"  br i1 undef, label %{target}, label %{rest}", f"{rest}:")


def loop_around_call(module: Module) -> None:
    """Puts a call in a cycle, which may have two entries."""
    number = module.pick_call()
    body, latch, rest = (module.fresh(stem) for stem in ("body", "latch", "rest"))
    irreducible = module.rng.random() < 0.6
    module.insert(
        number + 1, f"  br label %{latch}", f"{latch}:", f"  br i1 undef, label %{body}, label %{rest}", f"{rest}:"
    )
    module.insert(number, f"  br i1 undef, label %{body}, label %{latch if irreducible else body}", f"{body}:")


def cut_block(module: Module) -> None:
    """Ends a block early, which leaves its rest unreachable."""
    number, dead, spin = module.pick_point(), module.fresh("dead"), module.fresh("spin")
    endings = (["  unreachable"], ["  ret void"], [f"  br label %{spin}", f"{spin}:", f"  br label %{spin}"])
    module.insert(number, *module.rng.choice(endings), f"{dead}:")


def add_unreachable_block(module: Module) -> None:
    """A block that nothing enters. Only there may an instruction be its own operand."""
    number, label, pointer = module.pick_call(), module.fresh("dead"), f"%{module.fresh('self')}"
    call = parse_call(re.sub(rf"^  %{NAME} = ", "  ", module.lines[number]))
    arguments = [f"ptr {pointer}" if a.startswith("ptr %") else a for a in call.arguments]
    function = module.function_at(number)
    definition = module.rng.choice((f"getelementptr i8, ptr {pointer}, i64 1", f"load ptr, ptr {pointer}"))
    module.insert(
        function.end,
        f"{label}:",
        f"  {pointer} = {definition}",
        f"  store ptr {pointer}, ptr {pointer}",
        str(replace(call, arguments=arguments)),
        f"  br label %{module.rng.choice((label, *module.labels(function)))}",
    )


def indirect_branch(module: Module) -> None:
    number, rest = module.pick_point(), module.fresh("rest")
    address = f"blockaddress({module.function_at(number).name}, %{rest})"
    jump = module.rng.choice(
        (f"indirectbr ptr {address}, [label %{rest}]", f'callbr void asm "", ""() to label %{rest} []')
    )
    module.insert(number, f"  {jump}", f"{rest}:")


def call_to_invoke(module: Module) -> None:
    number, rest, pad = module.pick_call(), module.fresh("rest"), module.fresh("pad")
    function, call = module.function_at(number), parse_call(module.lines[number])
    attributes, comma, metadata = call.tail.partition(", !")
    invoke = replace(
        call,
        head=re.sub(r"\b(tail )?call\b", "invoke", call.head),
        tail=f"{attributes} to label %{rest} unwind label %{pad}{comma}{metadata}",
    )
    module.lines[number : number + 1] = [
        str(invoke),
        f"{pad}:",
        f"  %{pad}.value = landingpad {{ ptr, i32 }} cleanup",
        f"  resume {{ ptr, i32 }} %{pad}.value",
        f"{rest}:",
    ]
    if " personality " not in module.lines[function.start]:
        name = function.name.replace("\\", r"\\")  # an odd name holds escapes of its own
        module.substitute(function.start, r"((?: !\w+ !\d+)*) \{$", rf" personality ptr {name}\1 {{")


def add_call(module: Module) -> None:
    """Calls a function of the module, often the caller itself. Kernels and outlined regions are callees too."""
    caller = module.pick_function()
    callee = module.rng.choice((caller, module.pick_function()))
    header = parse_call(module.lines[callee.start])
    if "..." in header.arguments:
        raise NotApplicableError
    arguments = ", ".join(f"{split_operand(parameter)[0]} zeroinitializer" for parameter in header.arguments)
    module.insert(module.pick_point(caller), f"  call {header.head.split()[-1]} {callee.name}({arguments})")


def call_indirectly(module: Module) -> None:
    number, pointer = module.pick_call(), f"%{module.fresh('callee')}"
    call = parse_call(module.lines[number])
    module.lines[number] = str(replace(call, callee=pointer))
    module.insert(number, f"  {pointer} = select i1 undef, ptr {call.callee}, ptr {module.pick_function().name}")


MUTATIONS = (
    redirect_branch,
    add_edge,
    loop_around_call,
    cut_block,
    add_unreachable_block,
    indirect_branch,
    call_to_invoke,
    add_call,
    call_indirectly,
)
