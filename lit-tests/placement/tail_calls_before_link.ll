; When the compile step ends, a function with a site that the link may move to the stack allows no `tail` mark.
;
; REQUIRES: llvm-ge-19
; RUN: %opt -passes=offload-before-link -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare void @pass_on(ptr)

; CHECK-LABEL: define void @with_site()
; CHECK: notail call void @pass_on(
define void @with_site() {
  %own = call ptr @__kmpc_alloc_shared(i64 8)
  tail call void @pass_on(ptr %own)
  call void @__kmpc_free_shared(ptr %own, i64 8)
  ret void
}

; CHECK-LABEL: define void @without()
; CHECK-NEXT: {{^ *}}tail call void @pass_on(
define void @without() {
  tail call void @pass_on(ptr null)
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
