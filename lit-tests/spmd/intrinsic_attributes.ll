; The attributes of one call of an intrinsic say nothing about another, whichever the analysis meets first: the store
; of the kernel in the middle needs its guard, and the arithmetic beside it needs none.
;
; RUN: %opt -passes=offload-spmd -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%environment = type { %configuration, ptr, ptr }
@counts_kernel_environment = weak_odr constant %environment
  { %configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @before(ptr %a, float %x) "kernel" {
  call void @llvm.masked.store.v2f32.p0(<2 x float> zeroinitializer, ptr %a, i32 4, <2 x i1> zeroinitializer) #0
  %size = call float @llvm.fabs.f32(float %x) convergent
  ret void
}

; CHECK-LABEL: define void @counts(
; CHECK: main:
; CHECK-NEXT: %size = call float @llvm.fabs.f32(
; CHECK: {{^}}guard:
; CHECK-NOT: {{^}}guard.end:
; CHECK: call void @llvm.masked.store.v2f32.p0(<2 x float> %new,
; CHECK: {{^}}guard.end:
define void @counts(ptr %launch, ptr %a, float %x) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @counts_kernel_environment, ptr %launch)
  %is_main = icmp eq i32 %init, -1
  br i1 %is_main, label %main, label %exit
main:
  %size = call float @llvm.fabs.f32(float %x)
  %old = load <2 x float>, ptr %a
  %new = fadd <2 x float> %old, %old
  call void @llvm.masked.store.v2f32.p0(<2 x float> %new, ptr %a, i32 4, <2 x i1> <i1 true, i1 true>)
  %is_large = fcmp ogt float %size, 1.0
  %threads = select i1 %is_large, i32 64, i32 32
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 %threads, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define void @after(ptr %a, float %x) "kernel" {
  call void @llvm.masked.store.v2f32.p0(<2 x float> zeroinitializer, ptr %a, i32 4, <2 x i1> zeroinitializer) #0
  %size = call float @llvm.fabs.f32(float %x) convergent
  ret void
}

define internal void @region(ptr %thread, ptr %bound) {
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64)
declare void @llvm.masked.store.v2f32.p0(<2 x float>, ptr, i32, <2 x i1>)
declare float @llvm.fabs.f32(float)

attributes #0 = { memory(none) }
