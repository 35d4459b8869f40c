"""Prints a large `@sequential`, with one team variable, for tests of depth and of limits."""

import sys

ALLOCATE = "%team = call ptr @__kmpc_alloc_shared(i64 8)"
RELEASE = "call void @__kmpc_free_shared(ptr %team, i64 8)"


def chain(count: int) -> None:
    """Passes the variable down `count` calls."""
    print(f"define internal void @sequential() {{\n{ALLOCATE}\ncall void @f0(ptr %team)\n{RELEASE}\nret void\n}}")
    for depth in range(count):
        callee = f"f{depth + 1}" if depth + 1 < count else "in_parallel"
        print(f"define internal void @f{depth}(ptr %p) {{\ncall void @{callee}(ptr %p)\nret void\n}}")


def blocks(count: int) -> None:
    """Uses the variable before and after `count` blocks."""
    use = "call void @in_parallel(ptr %team)"
    print(f"define internal void @sequential() {{\n{ALLOCATE}\n{use}\nbr label %b0")
    for block in range(count):
        print(f"b{block}:\nbr label %b{block + 1}")
    print(f"b{count}:\n{use}\n{RELEASE}\nret void\n}}")


def tangle(count: int) -> None:
    """Has `count` pointers that may each point to `count` objects, and stores each through itself."""
    print(f"define internal void @sequential() {{\n{ALLOCATE}\n%slot = alloca ptr\nstore ptr %team, ptr %slot")
    for index in range(count):
        print(f"%object{index} = alloca ptr\nstore ptr %object{index}, ptr %slot")
        print(f"%any{index} = load ptr, ptr %slot\nstore ptr %any{index}, ptr %any{index}")
    print(f"{RELEASE}\nret void\n}}")


def helper(count: int) -> None:
    """Runs a helper of `count` instructions in three contexts, and so needs an `@everyone` kernel too."""
    call = "call void @helper()\nret void\n}"
    region = "ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0"
    print(f"define internal void @sequential() {{\ncall void @__kmpc_parallel_51({region})\n{call}")
    print(f"define internal void @region(ptr %global_id, ptr %bound_id) {{\n{call}")
    print(f"define internal void @everyone() {{\n{call}")
    print(f"define internal void @helper() {{\n{ALLOCATE}\ncall void @in_parallel(ptr %team)")
    print("add i32 0, 0\n" * count + f"{RELEASE}\nret void\n}}")


{"chain": chain, "blocks": blocks, "tangle": tangle, "helper": helper}[sys.argv[1]](int(sys.argv[2]))
