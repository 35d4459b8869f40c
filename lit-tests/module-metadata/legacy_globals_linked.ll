; After a link, local copies have numbered names. They lose their initializer and stay local.
; RUN: llvm-link %s %s | %opt -passes=offload-kernel-metadata -S | FileCheck %s
; CHECK: @"_openmp_kernel_static_glob_rd$ptr" = weak addrspace(3) global ptr undef
; CHECK: @"_openmp_kernel_static_glob_rd$ptr.{{[0-9]+}}" = internal addrspace(3) global ptr undef

; At link time no other file is left to share with.
; RUN: %opt -passes='lto<O0>' -S %s | FileCheck %s --check-prefix=LINK
; LINK: @"_openmp_kernel_static_glob_rd$ptr" = internal addrspace(3) global ptr undef

target triple = "amdgcn-amd-amdhsa"

@"_openmp_kernel_static_glob_rd$ptr" = internal addrspace(3) global ptr null
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @"_openmp_kernel_static_glob_rd$ptr" to ptr)], section "llvm.metadata"
