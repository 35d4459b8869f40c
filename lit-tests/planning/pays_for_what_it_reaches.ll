; The back end charges each kernel for its own variables only, also when two kernels share a callee.
; RUN: %opt -passes=offload-globalization %s | llc -mcpu=gfx90a | FileCheck %s
; CHECK: .amdhsa_kernel large
; CHECK: .amdhsa_group_segment_fixed_size 4096{{$}}
; CHECK: .amdhsa_kernel small
; CHECK: .amdhsa_group_segment_fixed_size 1024{{$}}
; CHECK: .amdhsa_kernel none
; CHECK: .amdhsa_group_segment_fixed_size 0{{$}}
target triple = "amdgcn-amd-amdhsa"

@mailbox = external addrspace(1) global ptr

declare i32 @llvm.amdgcn.workitem.id.x()
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

define amdgpu_kernel void @large() {
  call void @common()
  call void @extra()
  ret void
}

define amdgpu_kernel void @small() {
  call void @common()
  ret void
}

define amdgpu_kernel void @none() {
  ret void
}

define internal void @common() noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %first, label %exit
first:
  %a = call ptr @__kmpc_alloc_shared(i64 1024)
  store volatile ptr %a, ptr addrspace(1) @mailbox
  call void @__kmpc_free_shared(ptr %a, i64 1024)
  br label %exit
exit:
  ret void
}

define internal void @extra() noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %first, label %exit
first:
  %b = call ptr @__kmpc_alloc_shared(i64 4096)
  store volatile ptr %b, ptr addrspace(1) @mailbox
  call void @__kmpc_free_shared(ptr %b, i64 4096)
  br label %exit
exit:
  ret void
}
