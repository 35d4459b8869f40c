; Token, metadata, target-type and wide operands, bundles, assembly and extreme sizes.
; RUN: %in-generic %s | %place -passes=openmp-offload 2>&1 | FileCheck %s
; CHECK-DAG: @to_assembly = internal addrspace(3) global [4 x i8] undef
; CHECK-DAG: @in_bundle = internal addrspace(3) global [8 x i8] undef
; CHECK-DAG: %empty = alloca [0 x i8]
; CHECK-DAG: %endless = call

declare token @llvm.call.preallocated.setup(i32)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare void @takes(target("spirv.Event"), i256)

define internal void @sequential() strictfp {
  %to_assembly = call ptr @__kmpc_alloc_shared(i64 4)
  %in_bundle = call ptr @__kmpc_alloc_shared(i64 8)
  %empty = call ptr @__kmpc_alloc_shared(i64 0)
  %endless = call ptr @__kmpc_alloc_shared(i64 -1)
  %token = call token @llvm.call.preallocated.setup(i32 0)
  %sum = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void asm sideeffect "", "l"(ptr %to_assembly)
  call void @takes(target("spirv.Event") poison, i256 -1) [ "state"(ptr %in_bundle, token none) ]
  call void @__kmpc_free_shared(ptr %endless, i64 -1)
  call void @__kmpc_free_shared(ptr %empty, i64 0)
  call void @__kmpc_free_shared(ptr %in_bundle, i64 8)
  call void @__kmpc_free_shared(ptr %to_assembly, i64 4)
  ret void
}
