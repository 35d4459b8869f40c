; An address that other threads see gets a global of its own if one thread allocates it, and stays a call if all do.
; RUN: %in-both %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: Replaced globalized variable with 40 bytes of shared memory
; CHECK: Replaced globalized variable with 24 bytes of shared memory
; CHECK: stays a runtime allocation: several threads may allocate it{{.*}}'each'
; CHECK-DAG: @captured = internal addrspace(3) global [40 x i8] undef
; CHECK-DAG: @published = internal addrspace(3) global [24 x i8] undef

; CHECK-LABEL: define internal void @sequential()
; CHECK-NEXT: store ptr addrspacecast (ptr addrspace(3) @published to ptr), ptr @mailbox
; CHECK-NEXT: call void @in_parallel(ptr addrspacecast (ptr addrspace(3) @captured to ptr))
; CHECK-NEXT: ret void
define internal void @sequential() {
  %captured = call ptr @__kmpc_alloc_shared(i64 40)
  %published = call ptr @__kmpc_alloc_shared(i64 24)
  store ptr %published, ptr @mailbox
  call void @in_parallel(ptr %captured)
  call void @__kmpc_free_shared(ptr %published, i64 24)
  call void @__kmpc_free_shared(ptr %captured, i64 40)
  ret void
}

; CHECK-LABEL: define internal void @everyone()
; CHECK-NEXT: %each = call ptr @__kmpc_alloc_shared(
; CHECK: call void @__kmpc_free_shared(ptr %each
define internal void @everyone() {
  %each = call ptr @__kmpc_alloc_shared(i64 24)
  store ptr %each, ptr @mailbox
  call void @__kmpc_free_shared(ptr %each, i64 24)
  ret void
}
