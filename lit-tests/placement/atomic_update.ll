; GPUs have no atomic instructions on the stack, so a variable that a callee updates atomically stays off it.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: updates it atomically{{.*}}'counter'
; CHECK: %plain = alloca
; CHECK: %counter = call

define internal void @add(ptr %atomic, ptr %ordinary) noinline {
  atomicrmw add ptr %atomic, i32 1 monotonic
  store i32 1, ptr %ordinary
  ret void
}

define internal void @everyone() {
  %counter = call ptr @__kmpc_alloc_shared(i64 4)
  %plain = call ptr @__kmpc_alloc_shared(i64 4)
  call void @add(ptr %counter, ptr %plain)
  call void @__kmpc_free_shared(ptr %plain, i64 4)
  call void @__kmpc_free_shared(ptr %counter, i64 4)
  ret void
}
