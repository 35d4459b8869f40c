; A variable keeps the alignment that its uses need, which may exceed the 16 of the call. Small ones get their own.
; RUN: %in-generic %s | %place -passes='offload-globalization<no-reuse>' 2>&1 | FileCheck %s --implicit-check-not='call {{.*}}_shared('
; CHECK-DAG: @by_access = internal addrspace(3) global [256 x i8] undef, align 256
; CHECK-DAG: @by_parameter = internal addrspace(3) global [64 x i8] undef, align 64
; CHECK-DAG: @by_intrinsic = internal addrspace(3) global [32 x i8] undef, align 32
; CHECK-DAG: @small = internal addrspace(3) global [4 x i8] undef, align 4
; CHECK-DAG: @byte = internal addrspace(3) global [1 x i8] undef, align 1{{,|$}}
; CHECK: %private = alloca [128 x i8], align 128

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal void @takes_aligned(ptr align 64 %p) {
  call void @in_parallel(ptr %p)
  ret void
}

define internal void @sequential() {
  %by_access = call ptr @__kmpc_alloc_shared(i64 256)
  %by_parameter = call ptr @__kmpc_alloc_shared(i64 64)
  %by_intrinsic = call ptr @__kmpc_alloc_shared(i64 32)
  %small = call ptr @__kmpc_alloc_shared(i64 4)
  %byte = call ptr @__kmpc_alloc_shared(i64 1)
  %private = call ptr @__kmpc_alloc_shared(i64 128)
  store i32 0, ptr %by_access, align 256
  call void @in_parallel(ptr %by_access)
  call void @takes_aligned(ptr %by_parameter)
  call void @llvm.memset.p0.i64(ptr align 32 %by_intrinsic, i8 0, i64 32, i1 false)
  call void @in_parallel(ptr %by_intrinsic)
  store i32 0, ptr %small, align 4
  call void @in_parallel(ptr %small)
  call void @in_parallel(ptr %byte)
  store i32 0, ptr %private, align 128
  call void @__kmpc_free_shared(ptr %private, i64 128)
  call void @__kmpc_free_shared(ptr %byte, i64 1)
  call void @__kmpc_free_shared(ptr %small, i64 4)
  call void @__kmpc_free_shared(ptr %by_intrinsic, i64 32)
  call void @__kmpc_free_shared(ptr %by_parameter, i64 64)
  call void @__kmpc_free_shared(ptr %by_access, i64 256)
  ret void
}
