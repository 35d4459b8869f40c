; Who runs a function follows from its callers, through calls, parallel regions and their wrappers.
; RUN: %in-both %s | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s

; CHECK-LABEL: function @increment{{$}}
; CHECK-NEXT: all threads in a parallel region{{$}}
; CHECK-LABEL: function @increment_wrapper
; CHECK-NEXT: all threads in a parallel region{{$}}

; CHECK-LABEL: function @sequential
; CHECK-NEXT: entry: single thread (main thread, warp size 32){{$}}
define internal void @sequential() {
entry:
  call void @leaf()
  call void @both()
  call void @exported()
  call void @in_parallel(ptr @mailbox)
  ret void
}

; CHECK-LABEL: function @everyone
; CHECK-NEXT: entry: all threads{{$}}
define internal void @everyone() {
entry:
  call void @both()
  ret void
}

; CHECK-LABEL: function @leaf
; CHECK-NEXT: entry: single thread (main thread, warp size 32){{$}}
define internal void @leaf() {
entry:
  ret void
}

; CHECK-LABEL: function @both
; CHECK-NEXT: entry: all threads; single thread (main thread, warp size 32){{$}}
define internal void @both() {
entry:
  ret void
}

; CHECK-LABEL: function @exported
; CHECK-NEXT: entry: all threads of an unknown launch; single thread (main thread, warp size 32){{$}}
define void @exported() {
entry:
  ret void
}

; CHECK-LABEL: function @unused
; CHECK-NEXT: entry: no thread
define internal void @unused() {
entry:
  ret void
}
