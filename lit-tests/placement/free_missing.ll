; Without a free, a variable may outlive its function if anything still points to it.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK-DAG: may be used after its function returns{{.*}}'published'
; CHECK-DAG: may be used after its function returns{{.*}}'returned'
; CHECK: %forgotten = alloca
; CHECK: %published = call
; CHECK: %returned = call

define internal void @sequential() {
  %forgotten = call ptr @__kmpc_alloc_shared(i64 4)
  %published = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 1, ptr %forgotten
  store ptr %published, ptr @mailbox
  %made = call ptr @make()
  store i32 1, ptr %made
  ret void
}

define internal ptr @make() {
  %returned = call ptr @__kmpc_alloc_shared(i64 4)
  ret ptr %returned
}
