; Conditions that several threads may satisfy, or that name no thread of the hardware.
; RUN: %with-runtime %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | opt -passes='instcombine<no-verify-fixpoint>' | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @omp_get_thread_num()
declare void @change(ptr)

; CHECK-LABEL: function @other_edge{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @other_edge(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %others, label %chosen
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @not_equal{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @not_equal(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp ne i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @range{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @range(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp ult i32 %id, 2
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @lane{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @lane(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %id, 31
  %test = icmp eq i32 %lane, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; Also true on thread 256.
; CHECK-LABEL: function @narrowed{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @narrowed(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %byte = trunc i32 %id to i8
  %test = icmp eq i8 %byte, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @or_another{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @or_another(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_zero = icmp eq i32 %id, 0
  %is_wanted = icmp sgt i32 %n, 3
  %test = or i1 %is_zero, %is_wanted
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @openmp_thread_number{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @openmp_thread_number(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %id = call i32 @omp_get_thread_num()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @slot_overwritten{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @slot_overwritten(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %slot = alloca i32
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %id, ptr %slot
  store i32 %n, ptr %slot
  %loaded = load i32, ptr %slot
  %test = icmp eq i32 %loaded, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @slot_escapes{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @slot_escapes(i32 %n) "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %slot = alloca i32
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %id, ptr %slot
  call void @change(ptr %slot)
  %loaded = load i32, ptr %slot
  %test = icmp eq i32 %loaded, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}
