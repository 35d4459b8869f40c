; A block is one thread's only if every way into it names the same thread.
; RUN: %in-spmd %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
; CHECK-LABEL: function @everyone
; CHECK: zero: single thread (thread 0)
; CHECK: zero_again: single thread (thread 0)
; CHECK: main: single thread (main thread, warp size 32)
; CHECK: either: all threads

declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()

define internal void @everyone() {
  %id = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %is_zero = icmp eq i32 %id, 0
  br i1 %is_zero, label %zero, label %rest
zero:
  %again = load volatile i1, ptr @mailbox
  br i1 %again, label %zero, label %zero_again
zero_again:
  br label %either
rest:
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %last = sub i32 %size, 1
  %main_id = and i32 %last, -32
  %is_main = icmp eq i32 %id, %main_id
  br i1 %is_main, label %main, label %exit
main:
  br label %either
either:
  br label %exit
exit:
  ret void
}
