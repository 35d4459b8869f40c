; AMDGPU cannot emit the globals of older compilers until they are mended. NVPTX can, so there they stay.
; RUN: opt -mtriple=amdgcn-amd-amdhsa -S %s -o %t.amd.ll
; RUN: not llc -mcpu=gfx90a %t.amd.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=STOCK
; STOCK: unsupported initializer for address space

; RUN: %opt -passes=offload-kernel-metadata -pass-remarks=openmp-offload -S %t.amd.ll -o %t.once.ll 2> %t.remarks
; RUN: FileCheck %s < %t.once.ll
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not="compiler's" < %t.remarks
; RUN: llc -mcpu=gfx90a %t.once.ll -o - | FileCheck %s --check-prefix=ASSEMBLY
; ASSEMBLY: .amdhsa_group_segment_fixed_size 392
; RUN: %opt -passes=openmp-offload -S %t.amd.ll | FileCheck %s
; RUN: %opt -passes=offload-kernel-metadata,offload-kernel-metadata -S %t.amd.ll | diff %t.once.ll -

; RUN: opt -S %t.amd.ll -o %t.same.ll
; RUN: %opt -passes='offload-kernel-metadata<no-legacy-globals>' -S %t.amd.ll | diff %t.same.ll -
; RUN: opt -mtriple=nvptx64-nvidia-cuda -S %s -o %t.same.ll
; RUN: %opt -mtriple=nvptx64-nvidia-cuda -passes=offload-kernel-metadata -S %s | diff %t.same.ll -
; RUN: opt -mtriple=x86_64-unknown-linux-gnu -S %s -o %t.same.ll
; RUN: %opt -mtriple=x86_64-unknown-linux-gnu -passes=openmp-offload -S %s | diff %t.same.ll -

; CHECK: @__openmp_nvptx_data_transfer_temporary_storage = weak addrspace(3) global [64 x i32] undef
; CHECK: @"_openmp_shared_static_glob_rd_$_" = weak addrspace(3) global [128 x i8] undef
; CHECK: @"_openmp_kernel_static_glob_rd$ptr" = weak addrspace(3) global ptr undef
; CHECK: @"_openmp_static_glob_rd_$_" = private addrspace(1) global [1024 x i8] zeroinitializer
; CHECK: @"_openmp_teams_reductions_buffer_$_" = private addrspace(1) global [1024 x i32] zeroinitializer
; REMARK: made the compiler's global '__openmp_nvptx_data_transfer_temporary_storage' weak and undef
; REMARK: made the compiler's global '_openmp_shared_static_glob_rd_$_' weak and undef
; REMARK: made the compiler's global '_openmp_kernel_static_glob_rd$ptr' weak and undef
; REMARK: made the compiler's buffer '_openmp_static_glob_rd_$_' private
; REMARK: made the compiler's buffer '_openmp_teams_reductions_buffer_$_' private
@__openmp_nvptx_data_transfer_temporary_storage = common addrspace(3) global [64 x i32] zeroinitializer
@"_openmp_shared_static_glob_rd_$_" = common addrspace(3) global [128 x i8] zeroinitializer
@"_openmp_kernel_static_glob_rd$ptr" = internal addrspace(3) global ptr null
@"_openmp_static_glob_rd_$_" = internal addrspace(1) global [1024 x i8] zeroinitializer
@"_openmp_teams_reductions_buffer_$_" = common addrspace(1) global [1024 x i32] zeroinitializer

define amdgpu_kernel void @kernel(i32 %value) {
  store volatile i32 %value, ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage
  store volatile i32 %value, ptr addrspace(3) @"_openmp_shared_static_glob_rd_$_"
  store volatile ptr addrspacecast (ptr addrspace(1) @"_openmp_static_glob_rd_$_" to ptr), ptr addrspace(3) @"_openmp_kernel_static_glob_rd$ptr"
  store volatile i32 %value, ptr addrspace(1) @"_openmp_teams_reductions_buffer_$_"
  ret void
}
