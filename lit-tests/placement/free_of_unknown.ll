; A free of an unknown pointer may be that of a site that escaped, which matters also if the function never returns. A
; site that did not escape still moves.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: stays a runtime allocation: a call that frees it is in another function or may free something else. Variable: 'sent'.
; CHECK-LABEL: define internal void @sequential(
; CHECK: %kept = alloca
; CHECK: %sent = call ptr @__kmpc_alloc_shared(

@__offload_scratch_broadcast_8 = internal addrspace(3) global [8 x i8] undef

define internal void @sequential() {
  %sent = call ptr @__kmpc_alloc_shared(i64 4)
  %kept = call ptr @__kmpc_alloc_shared(i64 4)
  store ptr %sent, ptr addrspace(3) @__offload_scratch_broadcast_8
  %received = load ptr, ptr addrspace(3) @__offload_scratch_broadcast_8
  call void @__kmpc_free_shared(ptr %kept, i64 4)
  call void @__kmpc_free_shared(ptr %received, i64 4)
  unreachable
}
