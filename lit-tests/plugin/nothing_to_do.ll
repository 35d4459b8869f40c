; A module with nothing for us comes out unchanged and without remarks, under any triple.
; RUN: opt -mtriple=nvptx64-nvidia-cuda -S %s > %t.nvptx
; RUN: %place -passes=openmp-offload %s 2>&1 | diff - %t.nvptx
; RUN: opt -mtriple=x86_64-unknown-linux-gnu -S %s > %t.host
; RUN: %opt -mtriple=x86_64-unknown-linux-gnu -S -passes=openmp-offload %s 2>&1 | diff - %t.host
; RUN: echo | %opt -passes=openmp-offload -disable-output 2>&1 | count 0

declare void @use(ptr)

define i32 @plain() {
  %local = alloca i32
  call void @use(ptr %local)
  %result = load i32, ptr %local
  ret i32 %result
}
