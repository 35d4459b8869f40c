; flang leaves a captured variable on the main thread's stack, where no worker can reach it.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; RUN: %in-generic %s | %place -passes='offload-globalization<no-shared>' 2>&1 | FileCheck %s --check-prefix=RUNTIME
; CHECK: stays on one thread's stack: its size is not a constant{{.*}}'stuck'
; CHECK: @captured = internal addrspace(3) global [16 x i8] undef, align
; CHECK-LABEL: define internal void @sequential()
; CHECK-NEXT: %own = alloca [4 x i32]
; RUNTIME: %captured = call {{.*}}@__kmpc_alloc_shared(i64 16)
; RUNTIME: call void @__kmpc_free_shared(ptr %captured, i64 16)

define internal void @sequential() {
  %own = alloca [4 x i32]
  %captured = alloca [4 x i32]
  store volatile i32 1, ptr %own
  call void @in_parallel(ptr %captured)
  call void @variable_length(i32 3)
  ret void
}

define internal void @variable_length(i32 %n) {
  %stuck = alloca i32, i32 %n
  call void @in_parallel(ptr %stuck)
  ret void
}
