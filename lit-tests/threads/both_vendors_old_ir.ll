; RUN: %opt -passes=offload-globalization -S %s | FileCheck %s
; RUN: %opt -passes='function(instcombine),offload-globalization' -S %s | FileCheck %s
; RUN: %opt -passes=openmp-offload -S %s | FileCheck %s
; CHECK-DAG: @lead = internal addrspace(3) global [24 x i8] undef
; CHECK-DAG: @nv = internal addrspace(3) global [8 x i8] undef
; CHECK-DAG: @amd = internal addrspace(3) global [12 x i8] undef
; CHECK-LABEL: void @every_thread()
; CHECK: %each = call {{.*}}@__kmpc_alloc_shared(
; CHECK: call void @__kmpc_free_shared(ptr {{.*}}%each)
; CHECK-NOT: call {{.*}}@__kmpc_{{alloc|free}}_shared
;
; IR as 2021 compilers wrote it: typed pointers, a one-argument free, no kernel environment,
; and both vendors' patterns under one triple. Every pointer is published, so none fits a stack.
; Right: %lead, %nv and %amd become "internal addrspace(3) global [N x i8] undef" of 24, 8 and 12 bytes.
; They share no bytes, because different threads own them. %each stays a call, with its free.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64"

@mailbox = external global i8*

define void @every_thread() {
  %each = call i8* @__kmpc_alloc_shared(i64 4)
  call void @publish(i8* %each)
  call void @__kmpc_free_shared(i8* %each)
  ret void
}

define void @one_thread() {
  call void @thread_zero()
  call void @nvptx_main()
  call void @amdgpu_main()
  ret void
}

define internal void @thread_zero() {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %chosen = icmp eq i32 %id, 0
  br i1 %chosen, label %work, label %done
work:
  %lead = call i8* @__kmpc_alloc_shared(i64 24)
  call void @publish(i8* %lead)
  call void @__kmpc_free_shared(i8* %lead)
  br label %done
done:
  ret void
}

define internal void @nvptx_main() {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %warp = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  %lanes = sub nuw i32 %warp, 1
  %last = sub nuw i32 %size, 1
  %mask = xor i32 %lanes, -1
  %main = and i32 %last, %mask
  %chosen = icmp eq i32 %id, %main
  br i1 %chosen, label %work, label %done
work:
  %nv = call i8* @__kmpc_alloc_shared(i64 8)
  call void @publish(i8* %nv)
  call void @__kmpc_free_shared(i8* %nv)
  br label %done
done:
  ret void
}

define internal void @amdgpu_main() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %size = call i32 @__kmpc_amdgcn_gpu_num_threads()
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -64
  %chosen = icmp eq i32 %id, %main
  br i1 %chosen, label %work, label %done
work:
  %amd = call i8* @__kmpc_alloc_shared(i64 12)
  call void @publish(i8* %amd)
  call void @__kmpc_free_shared(i8* %amd)
  br label %done
done:
  ret void
}

define void @publish(i8* %p) {
  store i8* %p, i8** @mailbox
  ret void
}

declare i8* @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(i8*)
declare i32 @__kmpc_amdgcn_gpu_num_threads()
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.warpsize()

!nvvm.annotations = !{!0, !1}
!0 = !{void ()* @every_thread, !"kernel", i32 1}
!1 = !{void ()* @one_thread, !"kernel", i32 1}
