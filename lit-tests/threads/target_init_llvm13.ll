; LLVM 13 passes whether the kernel is SPMD.
; RUN: %opt -passes='print<offload-threads>' -disable-output %s 2>&1 | FileCheck %s

@mailbox = external global ptr
declare i32 @__kmpc_target_init(ptr, i1, i1, i1)

; CHECK-LABEL: function @generic{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @generic() {
  %init = call i32 @__kmpc_target_init(ptr null, i1 false, i1 true, i1 true)
  %test = icmp eq i32 %init, -1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @spmd{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @spmd() {
  %init = call i32 @__kmpc_target_init(ptr null, i1 true, i1 false, i1 true)
  %test = icmp eq i32 %init, -1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}
