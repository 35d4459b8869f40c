"""Device IR of extreme shapes. Each module has one generic kernel whose variable ends up in a parallel region."""

from collections.abc import Iterator

_KERNEL = """target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%Ident = type { i32, i32, i32, i32, ptr }
%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

@location = private unnamed_addr constant [23 x i8] c";unknown;unknown;0;0;;\\00"
@ident = private unnamed_addr constant %Ident { i32 0, i32 2, i32 0, i32 22, ptr @location }
@stress_dynamic_environment = weak_odr protected global { i16 } zeroinitializer
@stress_kernel_environment = weak_odr protected constant %Environment {
  %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 },
  ptr @ident, ptr @stress_dynamic_environment }

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare i32 @__kmpc_global_thread_num(ptr)
declare void @__kmpc_get_shared_variables(ptr)
declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64)

define weak_odr protected void @stress(ptr %launch, ptr %out) #0 {
  %thread = call i32 @__kmpc_target_init(ptr @stress_kernel_environment, ptr %launch)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %worker
main:
  %variable = call align 16 ptr @__kmpc_alloc_shared(i64 4)
  %seed = load i32, ptr %out
  store i32 %seed, ptr %variable
  call void @f0(ptr %variable)
  %result = load i32, ptr %variable
  store i32 %result, ptr %out
  call void @__kmpc_free_shared(ptr %variable, i64 4)
  call void @__kmpc_target_deinit()
  ret void
worker:
  ret void
}

define internal void @fork(ptr %variable) {
  %captured = alloca [1 x ptr]
  store ptr %variable, ptr %captured
  %id = call i32 @__kmpc_global_thread_num(ptr @ident)
  call void @__kmpc_parallel_51(ptr @ident, i32 %id, i32 1, i32 -1, i32 -1, ptr @region, ptr @region_wrapper,
                                ptr %captured, i64 1)
  ret void
}

define internal void @region(ptr %id, ptr %bound_id, ptr %variable) {
  atomicrmw add ptr %variable, i32 1 monotonic
  ret void
}

define internal void @region_wrapper(i16 %level, i32 %id) {
  %id_slot = alloca i32
  %captured_slot = alloca ptr
  store i32 %id, ptr %id_slot
  call void @__kmpc_get_shared_variables(ptr %captured_slot)
  %captured = load ptr, ptr %captured_slot
  %variable = load ptr, ptr %captured
  call void @region(ptr %id_slot, ptr %id_slot, ptr %variable)
  ret void
}

attributes #0 = { "kernel" "omp_target_thread_limit"="128" "target-cpu"="sm_80" }
!nvvm.annotations = !{!0}
!llvm.module.flags = !{!1, !2}
!0 = !{ptr @stress, !"kernel", i32 1}
!1 = !{i32 7, !"openmp", i32 51}
!2 = !{i32 7, !"openmp-device", i32 51}
"""


def _callee(index: int, depth: int) -> str:
    return f"@f{index + 1}" if index + 1 < depth else "@fork"


def call_chain(depth: int) -> Iterator[str]:
    """The kernel's variable is handed all the way down."""
    yield _KERNEL
    for index in range(depth):
        yield f"define internal void @f{index}(ptr %p) {{\n  call void {_callee(index, depth)}(ptr %p)\n  ret void\n}}\n"


def call_chain_with_variables(depth: int) -> Iterator[str]:
    """Each function hands a copy of its own down, so all the variables are live together."""
    yield _KERNEL
    for index in range(depth):
        yield f"""define internal void @f{index}(ptr %p) {{
  %own = call align 16 ptr @__kmpc_alloc_shared(i64 4)
  %before = load i32, ptr %p
  store i32 %before, ptr %own
  call void {_callee(index, depth)}(ptr %own)
  %after = load i32, ptr %own
  store i32 %after, ptr %p
  call void @__kmpc_free_shared(ptr %own, i64 4)
  ret void
}}
"""


def long_function(blocks: int) -> Iterator[str]:
    """A loop around a row of conditional updates, each two blocks long."""
    yield _KERNEL
    yield "define internal void @f0(ptr %p) {\n  br label %test0\n"
    for index in range(blocks // 2):
        yield f"""test{index}:
  %value{index} = load i32, ptr %p
  %hit{index} = icmp eq i32 %value{index}, {2 * index}
  br i1 %hit{index}, label %update{index}, label %test{index + 1}
update{index}:
  store i32 {2 * index + 1}, ptr %p
  br label %test{index + 1}
"""
    yield f"""test{blocks // 2}:
  call void @fork(ptr %p)
  %value = load i32, ptr %p
  %again = icmp slt i32 %value, {blocks}
  br i1 %again, label %test0, label %done
done:
  ret void
}}
"""
