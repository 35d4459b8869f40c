; NVPTX's main thread: `tid.x == (ntid.x - 1) & ~(warpsize - 1)`.
; RUN: %with-runtime %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | opt -passes='instcombine<no-verify-fixpoint>' | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | %opt -mtriple=nvptx64-nvidia-cuda -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | %opt -mtriple=x86_64-unknown-linux-gnu -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.warpsize()

; CHECK-LABEL: function @plain{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @plain() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %warp = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  %lanes = sub nuw i32 %warp, 1
  %mask = xor i32 %lanes, -1
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, %mask
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @swapped_and_inverted{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @swapped_and_inverted() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %warp = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  %lanes = sub nuw i32 %warp, 1
  %mask = xor i32 %lanes, -1
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, %mask
  %test = icmp ne i32 %main, %id
  br i1 %test, label %others, label %chosen
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @widened_in_slot{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @widened_in_slot() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %slot = alloca i64
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %warp = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  %lanes = sub nuw i32 %warp, 1
  %mask = xor i32 %lanes, -1
  %last = sub nuw i32 %size, 1
  %main = and i32 %last, %mask
  %wide_main = sext i32 %main to i64
  store i64 %wide_main, ptr %slot
  %loaded = load i64, ptr %slot
  %wide_id = zext i32 %id to i64
  %test = icmp eq i64 %wide_id, %loaded
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @constant_warp{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @constant_warp() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %last = add i32 %size, -1
  %main = and i32 -32, %last
  %test = icmp eq i32 %id, %main
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}
