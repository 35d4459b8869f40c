; A variable cannot move out of the address space that its pointer is cast to.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: cast to another address space{{.*}}'as_global'
; CHECK: @as_shared = internal addrspace(3) global [4 x i8] undef
; CHECK: %as_global = call

define internal void @sequential() {
  %as_global = call ptr @__kmpc_alloc_shared(i64 4)
  %as_shared = call ptr @__kmpc_alloc_shared(i64 4)
  %global = addrspacecast ptr %as_global to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %global
  %shared = addrspacecast ptr %as_shared to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %shared
  call void @__kmpc_free_shared(ptr %as_shared, i64 4)
  call void @__kmpc_free_shared(ptr %as_global, i64 4)
  ret void
}
