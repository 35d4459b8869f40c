; The first store to a scalar that was captured by copy loses its type tag if the address is lent, and else keeps it.
;
; REQUIRES: llvm-ge-19
; RUN: %opt -passes=openmp-offload -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare void @task(ptr)

; CHECK-LABEL: define i32 @outlined(
; CHECK: store i64 %lent, ptr %lent.addr, align 8{{$}}
; CHECK: store i64 %own, ptr %own.addr, align 8, !tbaa
define i32 @outlined(i64 %lent, i64 %own) {
  %lent.addr = alloca i64, align 8
  %own.addr = alloca i64, align 8
  store i64 %lent, ptr %lent.addr, align 8, !tbaa !2
  store i64 %own, ptr %own.addr, align 8, !tbaa !2
  call void @task(ptr %lent.addr)
  %value = load i32, ptr %own.addr, align 8
  ret i32 %value
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
!2 = !{!3, !3, i64 0}
!3 = !{!"long", !4, i64 0}
!4 = !{!"root"}
