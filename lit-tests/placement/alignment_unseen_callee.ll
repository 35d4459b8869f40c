; A callee that keeps no pointer may still rely on the 16 bytes of alignment that the allocation promises.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: %lent = alloca [12 x i8], align 16

declare void @fill(ptr nocapture)

define internal void @everyone() {
  %lent = call align 16 ptr @__kmpc_alloc_shared(i64 12)
  call void @fill(ptr %lent)
  call void @__kmpc_free_shared(ptr %lent, i64 12)
  ret void
}
