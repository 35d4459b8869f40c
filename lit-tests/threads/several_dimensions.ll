; `tid.x == 0` holds on several threads where the block may have more than one dimension.
; RUN: %with-runtime %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; CHECK-LABEL: function @bare{{$}}
; CHECK: chosen: all threads of an unknown launch{{$}}
; CHECK: others: all threads of an unknown launch{{$}}
define void @bare() "kernel" {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @exported{{$}}
; CHECK: chosen: all threads of an unknown launch{{$}}
; CHECK: others: all threads of an unknown launch{{$}}
define void @exported() {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %id, 0
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @with_environment{{$}}
; CHECK: chosen: single thread (thread 0){{$}}
; CHECK: others: all threads{{$}}
define void @with_environment() "kernel" {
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
