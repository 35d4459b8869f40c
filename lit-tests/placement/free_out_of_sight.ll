; `nocapture` does not keep a callee from freeing its argument, and a free of a stack address corrupts the runtime.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: %released = call ptr @__kmpc_alloc_shared

declare void @release(ptr nocapture)

define internal void @everyone() {
  %released = call ptr @__kmpc_alloc_shared(i64 4)
  call void @release(ptr %released)
  ret void
}
