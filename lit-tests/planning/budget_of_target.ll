; The default budget is the target's limit, less the runtime's own share: 48 KiB on NVIDIA and 64 KiB on gfx90a.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 -mcpu=sm_80 | FileCheck %s --check-prefix=SMALL
; RUN: %in-generic %s | %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -data-layout=A0 -disable-verify -S -passes=offload-globalization \
; RUN:   | FileCheck %s --check-prefix=LARGE
; SMALL-DAG: @fits_both = internal addrspace(3) global [45056 x i8] undef
; SMALL-DAG: %all_of_nvidia = call ptr @__kmpc_alloc_shared(i64 %
; SMALL-DAG: %all_of_amd = call ptr @__kmpc_alloc_shared(i64 %
; LARGE-DAG: addrspace(3) global [49152 x i8]
; LARGE-DAG: %all_of_amd = call ptr @__kmpc_alloc_shared(i64 %

define internal void @sequential() {
  call void @first()
  call void @second()
  call void @third()
  ret void
}

define internal void @first() {
  %fits_both = call ptr @__kmpc_alloc_shared(i64 45056)
  call void @in_parallel(ptr %fits_both)
  call void @__kmpc_free_shared(ptr %fits_both, i64 45056)
  ret void
}

define internal void @second() {
  %all_of_nvidia = call ptr @__kmpc_alloc_shared(i64 49152)
  call void @in_parallel(ptr %all_of_nvidia)
  call void @__kmpc_free_shared(ptr %all_of_nvidia, i64 49152)
  ret void
}

define internal void @third() {
  %all_of_amd = call ptr @__kmpc_alloc_shared(i64 65536)
  call void @in_parallel(ptr %all_of_amd)
  call void @__kmpc_free_shared(ptr %all_of_amd, i64 65536)
  ret void
}
