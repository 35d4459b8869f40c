; `thread id == 0` singles out a thread, in every form and under any triple.
; RUN: %with-runtime %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | opt -passes='instcombine<no-verify-fixpoint>' | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | %opt -mtriple=nvptx64-nvidia-cuda -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | %opt -mtriple=x86_64-unknown-linux-gnu -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.amdgcn.workitem.id.x()

; CHECK-LABEL: function @nvptx{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @nvptx(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @amdgpu{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @amdgpu(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @runtime{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @runtime(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @swapped{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @swapped(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 0, %id
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @inverted{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @inverted(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp ne i32 %id, 0
  br i1 %test, label %others, label %chosen
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @widened{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @widened(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %id to i64
  %test = icmp eq i64 %wide, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @id_in_slot{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @id_in_slot(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %slot = alloca i32
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %id, ptr %slot
  %loaded = load i32, ptr %slot
  %test = icmp eq i32 %loaded, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @bool_in_slot{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @bool_in_slot(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %slot = alloca i8
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_zero = icmp eq i32 %id, 0
  %byte = zext i1 %is_zero to i8
  store i8 %byte, ptr %slot
  %loaded = load i8, ptr %slot
  %test = trunc i8 %loaded to i1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @and_another{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @and_another(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_zero = icmp eq i32 %id, 0
  %is_wanted = icmp sgt i32 %n, 3
  %test = and i1 %is_zero, %is_wanted
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}
