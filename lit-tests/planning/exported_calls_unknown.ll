; The unknown callee may call the exported @helper again, so its variable gets no slot and is shielded.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3)'
; CHECK: may be recursive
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
