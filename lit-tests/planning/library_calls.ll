; `printf` and the math library keep no pointer. A function of a similar name may.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK-DAG: %text = alloca
; CHECK-DAG: %packed_text = alloca
; CHECK-DAG: %exponent = alloca
; CHECK-DAG: %sine = alloca
; CHECK-DAG: %other = call

declare i32 @printf(ptr, ...)
declare i32 @__llvm_omp_vprintf(ptr, ptr, i32)
declare float @frexpf(float, ptr)
declare void @__nv_sincos(double, ptr, ptr)
declare void @frexp_later(ptr)

define internal void @everyone() {
  %arguments = alloca { ptr }
  %text = call ptr @__kmpc_alloc_shared(i64 8)
  %packed_text = call ptr @__kmpc_alloc_shared(i64 8)
  %exponent = call ptr @__kmpc_alloc_shared(i64 4)
  %sine = call ptr @__kmpc_alloc_shared(i64 8)
  %other = call ptr @__kmpc_alloc_shared(i64 4)
  call i32 (ptr, ...) @printf(ptr null, ptr %text)
  store ptr %packed_text, ptr %arguments
  call i32 @__llvm_omp_vprintf(ptr null, ptr %arguments, i32 8)
  call float @frexpf(float 1.0, ptr %exponent)
  call void @__nv_sincos(double 1.0, ptr %sine, ptr %sine)
  call void @frexp_later(ptr %other)
  call void @__kmpc_free_shared(ptr %other, i64 4)
  call void @__kmpc_free_shared(ptr %sine, i64 8)
  call void @__kmpc_free_shared(ptr %exponent, i64 4)
  call void @__kmpc_free_shared(ptr %packed_text, i64 8)
  call void @__kmpc_free_shared(ptr %text, i64 8)
  ret void
}
