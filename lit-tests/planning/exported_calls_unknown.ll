; The unknown callee can only call back the exported @helper. A private copy for the kernel is never live twice, so it
; gets a slot, as it does with openmp-opt, while the original stays a shielded call.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: @row = internal addrspace(3) global [64 x i8] undef
; CHECK-LABEL: define void @helper()
; CHECK: %row = call ptr @__kmpc_alloc_shared(i64 %

declare void @log_progress()

define internal void @sequential() {
  call void @helper()
  ret void
}

define void @helper() {
  %row = call ptr @__kmpc_alloc_shared(i64 64)
  call void @in_parallel(ptr %row)
  call void @log_progress()
  call void @__kmpc_free_shared(ptr %row, i64 64)
  ret void
}
