; The free that follows the allocation frees that of the iteration before, so two are live at once.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: stays a runtime allocation{{.*}}'new'
; CHECK: %new = call ptr @__kmpc_alloc_shared
; CHECK: call void @__kmpc_free_shared(ptr %old

@out = external global i32

define internal void @sequential() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = phi ptr [ null, %entry ], [ %new, %latch ]
  %new = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 %i, ptr %new
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %latch, label %release
release:
  %before = load i32, ptr %old
  store i32 %before, ptr @out
  call void @__kmpc_free_shared(ptr %old, i64 4)
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  call void @__kmpc_free_shared(ptr %new, i64 4)
  ret void
}

; CHECK: %fresh = call ptr @__kmpc_alloc_shared
; CHECK: call void @__kmpc_free_shared(ptr %stale
define void @same_block() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %stale = phi ptr [ null, %entry ], [ %fresh, %loop ]
  %source = phi ptr [ @out, %entry ], [ %fresh, %loop ]
  %fresh = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 %i, ptr %fresh
  %before = load i32, ptr %source
  store i32 %before, ptr @out
  call void @__kmpc_free_shared(ptr %stale, i64 4)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
