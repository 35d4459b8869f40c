; `stack-limit` counts a whole call path: siblings do not add up, a caller and its callee do.
; RUN: %in-spmd %s | %place -passes='offload-globalization<stack-limit=2048>' 2>&1 | FileCheck %s --check-prefix=FITS --implicit-check-not='call {{.*}}_shared('
; FITS-COUNT-3: alloca [1024 x i8]
; RUN: %in-spmd %s | %place -passes='offload-globalization<stack-limit=2047>' 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK: its 1024 bytes would take a call path past the stack limit of 2047 bytes{{.*}}shielded
; CHECK: %outer = alloca
; CHECK: %left = call ptr @__kmpc_alloc_shared(i64 %
; CHECK: %right = call ptr @__kmpc_alloc_shared(i64 %

define internal void @everyone() {
  %outer = call ptr @__kmpc_alloc_shared(i64 1024)
  call void @first()
  call void @second()
  call void @__kmpc_free_shared(ptr %outer, i64 1024)
  ret void
}

define internal void @first() {
  %left = call ptr @__kmpc_alloc_shared(i64 1024)
  call void @__kmpc_free_shared(ptr %left, i64 1024)
  ret void
}

define internal void @second() {
  %right = call ptr @__kmpc_alloc_shared(i64 1024)
  call void @__kmpc_free_shared(ptr %right, i64 1024)
  ret void
}
