; A free that may free something else, or stands in another function, keeps the site and itself.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK-COUNT-3: stays a runtime allocation: a call that frees it is in another function or may free something else
; CHECK-COUNT-3: call ptr @__kmpc_alloc_shared(
; CHECK-COUNT-3: call void @__kmpc_free_shared(

define internal void @sequential() {
  %left = call ptr @__kmpc_alloc_shared(i64 4)
  %right = call ptr @__kmpc_alloc_shared(i64 4)
  %handed_over = call ptr @__kmpc_alloc_shared(i64 4)
  call void @release(ptr %handed_over)
  %flag = load i1, ptr @mailbox
  %one = select i1 %flag, ptr %left, ptr %right
  %other = select i1 %flag, ptr %right, ptr %left
  call void @__kmpc_free_shared(ptr %one, i64 4)
  call void @__kmpc_free_shared(ptr %other, i64 4)
  ret void
}

define internal void @release(ptr %p) {
  call void @__kmpc_free_shared(ptr %p, i64 4)
  ret void
}
