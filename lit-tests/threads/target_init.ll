; `__kmpc_target_init(...) == -1` singles out the main thread of a generic kernel, and nobody in an SPMD one.
; RUN: %with-runtime %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; RUN: %with-runtime %s | opt -passes='instcombine<no-verify-fixpoint>' | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

@generic_spmd = weak_odr protected constant %Environment { %Configuration { i8 0, i8 1, i8 3, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK-LABEL: function @plain{{$}}
; CHECK: chosen: single thread (main thread, warp size 32){{$}}
; CHECK: others: all threads{{$}}
define void @plain() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %test = icmp eq i32 %init, -1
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
  %init = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %test = icmp ne i32 -1, %init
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
  %init = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %slot = alloca i64
  %wide = sext i32 %init to i64
  store i64 %wide, ptr %slot
  %loaded = load i64, ptr %slot
  %test = icmp eq i64 %loaded, -1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @workers{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @workers() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %test = icmp eq i32 %init, -1
  br i1 %test, label %others, label %chosen
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; Also true on worker 255.
; CHECK-LABEL: function @narrowed{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @narrowed() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %byte = trunc i32 %init to i8
  %test = icmp eq i8 %byte, -1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @in_spmd{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @in_spmd() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %test = icmp eq i32 %init, -1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}

; CHECK-LABEL: function @in_generic_spmd{{$}}
; CHECK: chosen: all threads{{$}}
; CHECK: others: all threads{{$}}
define void @in_generic_spmd() "kernel" {
  %init = call i32 @__kmpc_target_init(ptr @generic_spmd, ptr null)
  %test = icmp eq i32 %init, -1
  br i1 %test, label %chosen, label %others
chosen:
  store volatile ptr null, ptr @mailbox
  br label %others
others:
  ret void
}
