; The kernel calls a private copy of an exported helper. The original serves any caller, and so keeps its call.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: @row = internal addrspace(3) global [64 x i8] undef
; CHECK-LABEL: define internal void @sequential()
; CHECK-NEXT: call void @[[COPY:helper\.[a-z.0-9]+]]()
; CHECK-LABEL: define void @helper()
; CHECK-NEXT: %row = call ptr @__kmpc_alloc_shared(i64 64)
; CHECK: define internal void @[[COPY]]()
; CHECK-NEXT: addrspace(3) @row
;
; A definition that the link may replace is not copied.
; RUN: %in-generic %s | sed -e 's/^define void @helper/define weak void @helper/' | %place -passes=offload-globalization 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WEAK --implicit-check-not='addrspace(3) global'
; WEAK: call void @helper()

define internal void @sequential() {
  call void @helper()
  ret void
}

define void @helper() {
  %row = call ptr @__kmpc_alloc_shared(i64 64)
  call void @in_parallel(ptr %row)
  call void @__kmpc_free_shared(ptr %row, i64 64)
  ret void
}
