; An invoked allocation or free leaves a branch, and the landing pad's phi loses that edge.
; RUN: %in-generic %s | %place -passes=openmp-offload 2>&1 | FileCheck %s --implicit-check-not='{{call|invoke}} {{.*}}_shared('
; CHECK: @team = internal addrspace(3) global [8 x i8] undef
; CHECK: invoke void @may_throw

declare i32 @personality(...)
declare void @may_throw(ptr)

define internal void @sequential() personality ptr @personality {
entry:
  %team = invoke ptr @__kmpc_alloc_shared(i64 8) to label %use unwind label %failed
use:
  invoke void @may_throw(ptr %team) to label %release unwind label %cleanup
release:
  invoke void @__kmpc_free_shared(ptr %team, i64 8) to label %exit unwind label %failed
cleanup:
  %pending = landingpad { ptr, i32 } cleanup
  call void @__kmpc_free_shared(ptr %team, i64 8)
  resume { ptr, i32 } %pending
failed:
  %where = phi i32 [ 0, %entry ], [ 1, %release ]
  %error = landingpad { ptr, i32 } cleanup
  unreachable
exit:
  ret void
}
