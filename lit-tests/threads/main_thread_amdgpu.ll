; AMDGPU's main thread: `workitem.id.x == (n - 1) & -64`, or -32 for wave32, for each way to get the block size.
; RUN: %with-runtime %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | opt -passes='instcombine<no-verify-fixpoint>' | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | %opt -mtriple=amdgcn-amd-amdhsa -data-layout=A0 -disable-verify -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | %opt -mtriple=x86_64-unknown-linux-gnu -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @__kmpc_amdgcn_gpu_num_threads()
declare i32 @__kmpc_get_hardware_num_threads_in_block()
declare i64 @__ockl_get_local_size(i32)

; CHECK-LABEL: function @gpu_num_threads{{$}}
; CHECK: chosen: single thread (main thread, warp size 64){{$}}
; CHECK: others: all threads{{$}}
define void @gpu_num_threads() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %size = call i32 @__kmpc_amdgcn_gpu_num_threads()
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -64
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @wave32{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @wave32() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %size = call i32 @__kmpc_amdgcn_gpu_num_threads()
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -32
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @local_size{{$}}
; CHECK: chosen: single thread (main thread, warp size 64){{$}}
; CHECK: others: all threads{{$}}
define void @local_size() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = call i64 @__ockl_get_local_size(i32 0)
  %size = trunc i64 %wide to i32
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -64
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @runtime_block_size{{$}}
; CHECK: chosen: single thread (main thread, warp size 64){{$}}
; CHECK: others: all threads{{$}}
define void @runtime_block_size() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -64
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @swapped_and_inverted{{$}}
; CHECK: chosen: single thread (main thread, warp size 64){{$}}
; CHECK: others: all threads{{$}}
define void @swapped_and_inverted() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %size = call i32 @__kmpc_amdgcn_gpu_num_threads()
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -64
  %test = icmp ne i32 %main, %id
  br i1 %test, label %others, label %chosen
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; Not the size along x.
; CHECK-LABEL: function @size_along_y{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @size_along_y() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = call i64 @__ockl_get_local_size(i32 1)
  %size = trunc i64 %wide to i32
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, -64
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}
