"""Keeps AMDGPU's pointers to shared and private memory 32 bits wide wherever a program can tell.

As a value, such a pointer is the whole address of the host, as is the flat pointer to the same byte. In memory and as
an integer it is the low half of that address; device/amdgpu/segments.c converts between the two. A segment's null
pointer, which is the cast of the flat one, has all bits set. The constant `null` is instead the segment's address 0.
"""

import re
from dataclasses import replace

from .module import Module, leading_type, split_operands
from .toolchain import BuildError
from .uses import Instruction

_HOOKS = ("declare i32 @gpu_narrow_pointer(ptr)", "declare ptr @gpu_widen_pointer(i32, i32)")
_ADDRESS_ZERO = f"inttoptr (i64 {1 << 32} to ptr)"  # device/amdgpu/segments.c has the same value.

_POINTER = r"ptr addrspace\(([35])\)"
_SEGMENT = re.compile(_POINTER)
_LOAD = re.compile(rf"((?:atomic |volatile )*){_POINTER}(, .*)")
_STORE = re.compile(rf"((?:atomic |volatile )*){_POINTER} (.*)")
_TO_INTEGER = re.compile(rf"{_POINTER} (.*) to i(\d+)(?:, !.*)?")
_FROM_INTEGER = re.compile(rf"i(\d+) (.*) to {_POINTER}(?:, !.*)?")
_NULL = re.compile(rf"({_POINTER}(?: noundef)? )null\b")
_UNTYPED_NULL = re.compile(r"(?:(?<=\[ )|(?<=, ))null\b")
_POINTER_METADATA = re.compile(r", !(?:nonnull|align|dereferenceable\w*) !\d+")
_MEMORY_TYPE = re.compile(r"((?:inbounds |nuw |nusw )*)(.*)")
# Without `inbounds`, a variable index may leave the segment and come back only because the address wraps.
_INDEXED_BASE = re.compile(rf", {_POINTER} .*, i\d+ %")
# The forms that would show a pointer's width, and that are not translated.
_REFUSED = re.compile(
    rf"^  (?:\S+ = )?(?:load|store) (?:atomic |volatile )*[\[{{<][^%@]*?{_POINTER}[^%@]*?[\]}}>]"
    rf"|(?:ptrtoint|inttoptr) .*<\d+ x {_POINTER}>"
    rf"|ptrtoint \({_POINTER} (?:[^()]|\((?:[^()]|\(\d\))*\))* to i64\)"
    rf"|inttoptr \([^()]* to {_POINTER}\)"
)


def _in_memory(type_: str) -> str:
    return _SEGMENT.sub("i32", type_)


def _resize(value: str, bits: int, to_bits: int) -> str:
    return f"{'zext' if bits < to_bits else 'trunc' if bits > to_bits else 'bitcast'} i{bits} {value} to i{to_bits}"


def _translate(instruction: Instruction, narrow: str) -> list[str]:
    """`narrow` is a free name for the pointer's 32 bits."""
    result, opcode, rest = instruction.result, instruction.opcode, instruction.rest

    def narrowing(pointer: str) -> str:
        return f"  {narrow} = call i32 @gpu_narrow_pointer(ptr {pointer})"

    def widening(space: str) -> str:
        return f"  {result} = call ptr @gpu_widen_pointer(i32 {narrow}, i32 {space})"

    if opcode == "load" and (parts := _LOAD.fullmatch(rest)):
        return [f"  {narrow} = load {parts[1]}i32{_POINTER_METADATA.sub('', parts[3])}", widening(parts[2])]
    if opcode == "store" and (parts := _STORE.fullmatch(rest)):
        value, *others = split_operands(parts[3])
        return [narrowing(value), f"  store {parts[1]}i32 {narrow}, {', '.join(others)}"]
    if opcode == "ptrtoint" and (parts := _TO_INTEGER.fullmatch(rest)):
        return [narrowing(parts[2]), f"  {result} = {_resize(narrow, 32, int(parts[3]))}"]
    if opcode == "inttoptr" and (parts := _FROM_INTEGER.fullmatch(rest)):
        return [f"  {narrow} = {_resize(parts[2], int(parts[1]), 32)}", widening(parts[3])]
    if opcode in ("alloca", "getelementptr") and (parts := _MEMORY_TYPE.fullmatch(rest)):
        type_ = leading_type(parts[2])
        operands = parts[2].removeprefix(type_)
        operation = f"{opcode} {parts[1]}{_in_memory(type_)}{operands}"
        if not parts[1] and (base := _INDEXED_BASE.match(operands)):
            return [f"  {narrow}.wide = {operation}", narrowing(f"{narrow}.wide"), widening(base[1])]
        return [f"  {result} = {operation}"]
    if opcode in ("icmp", "phi") and re.match(rf"(?:[a-z]+ )?{_POINTER}", rest):
        return [_UNTYPED_NULL.sub(_ADDRESS_ZERO, instruction.line)]
    return [instruction.line]


def _is_refused(instruction: Instruction) -> bool:
    exchanges = instruction.opcode in ("atomicrmw", "cmpxchg") and _SEGMENT.match(split_operands(instruction.rest)[1])
    return bool(exchanges or _REFUSED.search(instruction.line))


def _function(text: str) -> str:
    output: list[str] = []
    for line in text.split("\n"):
        if not _SEGMENT.search(line):
            output.append(line)
        elif _is_refused(Instruction.parse(line)):
            raise BuildError(f"the executor cannot keep this pointer 32 bits wide: {line.strip()}")
        else:
            instruction = Instruction.parse(_NULL.sub(rf"\1{_ADDRESS_ZERO}", line))
            output += _translate(instruction, f"%gpu.narrow.{len(output)}")
    return "\n".join(output)


def _variable(text: str) -> str:
    """An initializer that holds such a pointer no longer fits the type, so the translation does not compile."""
    head = re.match(r".*? = .*?\b(?:global|constant) ", text)
    if not head:
        return text
    type_ = leading_type(text[head.end() :])
    return head[0] + _in_memory(type_) + text[head.end() + len(type_) :]


def with_narrow_pointers(module: Module) -> Module:
    return replace(
        module,
        functions={name: _function(text) for name, text in module.functions.items()},
        variables={name: _variable(text) for name, text in module.variables.items()},
        other_lines=[*(_in_memory(line) if " = type " in line else line for line in module.other_lines), *_HOOKS],
    )
