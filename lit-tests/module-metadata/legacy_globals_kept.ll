; Only the compiler's own definitions change, and only a zero is given up.
; RUN: %opt -passes=offload-kernel-metadata -pass-remarks-missed=openmp-offload -S %s -o %t.ll 2> %t.remarks
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t.remarks

target triple = "amdgcn-amd-amdhsa"

; CHECK: @users = internal addrspace(3) global i32 0
; CHECK: @"_openmp_shared_static_glob_rd_$_.mine" = internal addrspace(3) global i32 0
@users = internal addrspace(3) global i32 0
@"_openmp_shared_static_glob_rd_$_.mine" = internal addrspace(3) global i32 0

; CHECK: @"_openmp_shared_static_glob_rd_$_" = internal addrspace(3) global i32 7
; REMARK: remark: {{.*}} left '_openmp_shared_static_glob_rd_$_' as it is: its initializer is not zero
@"_openmp_shared_static_glob_rd_$_" = internal addrspace(3) global i32 7

; CHECK: @"_openmp_kernel_static_glob_rd$ptr" = internal addrspace(1) global ptr null
@"_openmp_kernel_static_glob_rd$ptr" = internal addrspace(1) global ptr null

; CHECK: @__openmp_nvptx_data_transfer_temporary_storage = external addrspace(3) global [64 x i32]
; CHECK: @"_openmp_static_glob_rd_$_" = external addrspace(1) global i8
@__openmp_nvptx_data_transfer_temporary_storage = external addrspace(3) global [64 x i32]
@"_openmp_static_glob_rd_$_" = external addrspace(1) global i8
