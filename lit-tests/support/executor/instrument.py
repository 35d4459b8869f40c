"""Puts a call to the emulated device before each memory access of a function."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .cost import block_costs
from .module import LOCAL, leading_type, size_of, split_operands
from .toolchain import BuildError
from .uses import Doubts, Instruction

# The flags of an access or a fence; device/device.h has the same values. The low bits are its alignment.
ADDRESS_SPACES = {"1": 1 << 5, "3": 1 << 6, "5": 1 << 7}
ATOMIC = 1 << 8
RELEASES = 1 << 9
BY_RUNTIME = 1 << 10
VOLATILE = 1 << 11
ACQUIRES = 1 << 12
SEQUENTIAL = 1 << 13
TEAM_SCOPE = 1 << 14
UPDATES = 1 << 15
POLLS = 1 << 16
WIDEST_ACCESS = 16

HOOKS = """
declare i32 @gpu_load(ptr, i64, i32)
declare void @gpu_store(ptr, i64, i32)
declare void @gpu_copy_from(ptr, i64, i32)
declare void @gpu_use(i32)
declare void @gpu_poison(ptr, i64)
declare void @gpu_fence(i32)
declare void @gpu_count_allocation()
declare void @gpu_count_block(i32, i32, i32)
declare void @gpu_check_free_shared(ptr)
"""

_QUALIFIERS = re.compile(r"(?:(?:atomic|volatile|weak|inalloca) )*")
_ORDERING = re.compile(r'(?: syncscope\("[-\w]*"\))?(?: (?:unordered|monotonic|acquire|release|acq_rel|seq_cst))+$')
_TEAM_SCOPES = ("singlethread", "wavefront", "workgroup", "block")
_ORDERING_FLAGS = {
    "acquire": ACQUIRES,
    "release": RELEASES,
    "acq_rel": ACQUIRES | RELEASES,
    "seq_cst": ACQUIRES | RELEASES | SEQUENTIAL,
    **{f'syncscope("{scope}")': TEAM_SCOPE for scope in _TEAM_SCOPES},
    **{f'syncscope("{scope}-one-as")': TEAM_SCOPE for scope in _TEAM_SCOPES},
}
_POINTER = re.compile(r"ptr(?: addrspace\((\d+)\))? (.*)")
_PARAMETER_ATTRIBUTES = re.compile(
    r"(?:(?:no[a-z]+|readonly|readnone|writeonly|writable|immarg|dead_on_\w+|align \d+"
    r"|(?:deref\w+|dead_on_\w+|range|byval|byref|captures|initializes)\(.*?\)) (?!\())*"
)
_PRIVATE_TO_FLAT = re.compile(rf"ptr addrspace\(5\) ({LOCAL.pattern}) to ptr(?:, !.*)?")


@dataclass(frozen=True)
class Origin:
    """What kind of module a function comes from."""

    optimized: bool
    is_runtime: bool = False
    holds_runtime: bool = False


def _value(operand: str) -> str:
    """An operand without its type and attributes."""
    rest = operand[len(leading_type(operand)) + 1 :]
    attributes = _PARAMETER_ATTRIBUTES.match(rest)
    return rest[attributes.end() :] if attributes else rest


def _unqualified(instruction: Instruction) -> list[str]:
    return split_operands(_QUALIFIERS.sub("", instruction.rest, count=1))


def _shape(alloca: Instruction) -> tuple[str, str]:
    """The type of its elements, and their number."""
    type_, *others = _unqualified(alloca)
    return type_, _value(others[0]) if others and re.match(r"i\d+ ", others[0]) else "1"


def _ordering_flags(atomic: Instruction) -> int:
    flags = 0
    for word in atomic.rest.replace(",", " ").split():
        flags |= _ORDERING_FLAGS.get(word, 0)
    return flags


class _Function:
    def __init__(self, lines: list[str], origin: Origin, type_names: set[str]) -> None:
        self.origin = origin
        self.instructions = [Instruction.parse(line) for line in lines]
        self.output: list[str] = []
        self.own_stack = self._find_own_stack()
        for instruction in self.instructions:
            if instruction.opcode == "load" and not origin.is_runtime:
                instruction.reads_memory = self._pointer(_unqualified(instruction)[1]) is not None
        self.doubts = Doubts(self.instructions, type_names, origin.optimized)

    def _find_own_stack(self) -> set[str]:
        """Pointers that are plainly into this frame. They need no check, and at -O0 they are most of all."""
        pointers = set()
        for instruction in self.instructions:
            cast = _PRIVATE_TO_FLAT.fullmatch(instruction.rest) if instruction.opcode == "addrspacecast" else None
            if (
                instruction.opcode == "alloca"
                or (instruction.opcode == "getelementptr" and _value(split_operands(instruction.rest)[1]) in pointers)
                or (cast and cast[1] in pointers)
            ):
                pointers.add(instruction.result)
        return pointers

    @functools.cached_property
    def _used_values(self) -> set[str]:
        return {value for instruction in self.instructions for value in LOCAL.findall(instruction.rest)}

    def _pointer(self, operand: str) -> tuple[str, int] | None:
        """The value of a pointer operand and its address space's flag, or None if it needs no check."""
        parts = _POINTER.fullmatch(_ORDERING.sub("", operand))
        assert parts, operand
        value = _value("ptr " + parts[2])
        return None if value in self.own_stack else (value, ADDRESS_SPACES.get(parts[1], 0))

    def _hook(self, callee: str, operand: str, size: str, flags: int = 0) -> str | None:
        pointer = self._pointer(operand)
        if not pointer:
            return None
        flags |= pointer[1] | (BY_RUNTIME if self.origin.is_runtime else 0)
        return f"call {callee}(ptr {pointer[0]}, i64 {size}, i32 {flags})"

    def _emit(self, call: str | None, location: str) -> None:
        if call:
            self.output.append(f"  {call}{location}")

    def _access(self, instruction: Instruction, location: str) -> None:
        first, second, *others = _unqualified(instruction)
        if instruction.opcode in ("load", "store"):
            pointer, type_ = second, leading_type(first)
        else:
            pointer, type_ = first[first.index("ptr") :], leading_type(second)
        alignment = next(int(operand.split()[1]) for operand in others if operand.startswith("align "))
        flags = min(alignment, WIDEST_ACCESS)
        if instruction.opcode in ("atomicrmw", "cmpxchg") or instruction.rest.startswith("atomic "):
            flags |= ATOMIC | _ordering_flags(instruction)
            flags |= UPDATES if instruction.opcode in ("atomicrmw", "cmpxchg") else 0
            flags |= POLLS if instruction.result in self._used_values else 0
            flags |= VOLATILE if instruction.rest.startswith("atomic volatile ") else 0
        hook = "i32 @gpu_load" if instruction.opcode == "load" else "void @gpu_store"
        call = self._hook(hook, pointer, size_of(type_), flags)
        if instruction.reads_memory:
            self.doubts.define_load(instruction, f"{call}{location}", self.output)
        elif call:
            # A result must be named, or it would take the number of the next value.
            self._emit(f"%gpu.{len(self.output)} = {call}" if instruction.opcode == "load" else call, location)

    def _length(self, operand: str) -> str:
        if operand.startswith("i64 "):
            return _value(operand)
        name = f"%gpu.{len(self.output)}"
        self.output.append(f"  {name} = zext {leading_type(operand)} {_value(operand)} to i64")
        return name

    def _call(self, call: Instruction, location: str) -> bool:
        """Returns whether the call itself stays."""
        if call.callee.startswith(("@llvm.memcpy", "@llvm.memmove", "@llvm.memset")):
            destination, source, length = call.arguments()[:3]
            size = self._length(length)
            if not call.callee.startswith("@llvm.memset"):
                self._emit(self._hook("void @gpu_copy_from", source, size), location)
            self._emit(self._hook("void @gpu_store", destination, size), location)
        elif call.callee.startswith("@llvm.lifetime."):
            pointer = _value(call.arguments()[-1])
            size = _value(call.arguments()[0]) if len(call.arguments()) == 2 else self._slot_sizes.get(pointer, "0")
            self._emit(f"call void @gpu_poison(ptr {pointer}, i64 {size})", location)
            return False
        elif call.callee.startswith("@__kmpc_alloc_shared"):
            self._emit("call void @gpu_count_allocation()", location)
        elif call.callee.startswith("@__kmpc_free_shared"):
            self._emit(f"call void @gpu_check_free_shared(ptr {_value(call.arguments()[0])})", location)
        elif 'void asm "", ""()' in call.rest:
            return False
        elif re.search(r'\basm (?:\w+ )*"', call.rest):
            raise BuildError(f"the executor cannot run inline assembly: {call.line.strip()}")
        elif " byval(" in call.rest:
            for argument in call.arguments():
                if copied := re.search(r" byval\((.*?)\) ", argument):
                    self._emit(self._hook("void @gpu_copy_from", argument, size_of(copied[1])), location)
        return True

    @functools.cached_property
    def _slot_sizes(self) -> dict[str, str]:
        """From LLVM 22 on a lifetime marker names its alloca, and no size."""
        shapes = {each.result: _shape(each) for each in self.instructions if each.opcode == "alloca"}
        return {name: size_of(f"[{count} x {type_}]") for name, (type_, count) in shapes.items() if count.isdigit()}

    def _poison_slot(self, alloca: Instruction) -> None:
        """A variable that is moved to the stack must not find the right value left there by an earlier call."""
        type_, count = _shape(alloca)
        if not LOCAL.fullmatch(count) and (count != "1" or type_.startswith("[")):
            self.output.append(f"  call void @gpu_poison(ptr {alloca.result}, i64 {size_of(f'[{count} x {type_}]')})")

    def instrument(self, block_numbers: Iterator[int]) -> list[str]:
        costs = block_costs(self.instructions)
        for index, instruction in enumerate(self.instructions):
            if (cost := costs.get(index)) and cost.instructions:
                arguments = f"i32 {next(block_numbers)}, i32 {cost.instructions}, i32 {cost.divisions}"
                self.output.append(f"  call void @gpu_count_block({arguments})")
            debug = re.search(r", !dbg !\d+", instruction.rest) if "!dbg" in instruction.rest else None
            location = debug[0] if debug else ""
            if instruction.is_sink:
                self.doubts.check(instruction, location, self.output)
            elif not instruction.reads_memory:
                self.doubts.propagate(instruction, self.output)
            if instruction.opcode in ("load", "store", "atomicrmw", "cmpxchg"):
                self._access(instruction, location)
            elif instruction.opcode == "fence":
                self._emit(f"call void @gpu_fence(i32 {_ordering_flags(instruction)})", location)
            elif instruction.opcode == "call" and not self._call(instruction, location):
                continue
            self.output.append(instruction.line)
            if instruction.opcode == "alloca":
                self._poison_slot(instruction)
        return self.output


def instrument(function: str, origin: Origin, type_names: set[str], block_numbers: Iterator[int]) -> str:
    return "\n".join(_Function(function.split("\n"), origin, type_names).instrument(block_numbers))
