; A global whose note is empty or makes no sense counts as one variable.
; RUN: %opt -passes='print<offload-plan>' -disable-output "%s" 2>&1 | FileCheck "%s"
; CHECK:      kernel kernel: 56 bytes used
; CHECK:       0 32 empty
; CHECK-NEXT: 32 16 overrun
; CHECK-NEXT: 52  4 inner helper

target triple = "amdgcn-amd-amdhsa"

@empty = internal addrspace(3) global [32 x i8] undef, align 16, !offload.slot !{}
@overrun = internal addrspace(3) global [16 x i8] undef, align 8, !offload.slot !{!0}
@sound = internal addrspace(3) global [8 x i8] undef, align 4, !offload.slot !{!1}

define amdgpu_kernel void @kernel() {
  store i8 0, ptr addrspace(3) @empty
  store i8 0, ptr addrspace(3) @overrun
  store i8 0, ptr addrspace(3) @sound
  ret void
}

!0 = !{!"lost", i64 -1, i64 16, !"helper", !"", i64 0}
!1 = !{!"inner", i64 4, i64 4, !"helper", !"", i64 0}
