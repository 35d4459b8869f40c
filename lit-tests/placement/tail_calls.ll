; `tail` promises that the callee touches no alloca of its caller, so a function whose site moves to the stack loses
; those marks. Otherwise the store below would count as dead. A function without such a site keeps them.
; RUN: %in-spmd %s | %opt -passes='offload-globalization,function(dse)' -S | FileCheck %s

; CHECK-LABEL: define internal void @everyone()
; CHECK-NEXT: %own = alloca
; CHECK-NEXT: store i64 7, ptr %own
; CHECK-NEXT: {{^ *}}call void @pass_on(ptr %own)
define internal void @everyone() {
  %own = tail call ptr @__kmpc_alloc_shared(i64 8)
  store i64 7, ptr %own, align 8
  tail call void @pass_on(ptr %own)
  tail call void @__kmpc_free_shared(ptr %own, i64 8)
  ret void
}

; CHECK-LABEL: define internal void @pass_on(
; CHECK-NEXT: tail call void @publish_value(ptr %from)
define internal void @pass_on(ptr %from) {
  tail call void @publish_value(ptr %from)
  ret void
}

@result = global i64 0

define internal void @publish_value(ptr %from) {
  %value = load i64, ptr %from, align 8
  store i64 %value, ptr @result, align 8
  ret void
}
