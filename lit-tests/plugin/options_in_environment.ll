; The environment carries options into a default pipeline, and options that the pass names win over it.
; RUN: %in-generic %s > %t.ll
; RUN: env OFFLOAD_PLUGIN_OPTIONS='no-shared;no-spmd' %place -passes='default<O0>' %t.ll 2>&1 | FileCheck %s --check-prefix=OFF
; RUN: env OFFLOAD_PLUGIN_OPTIONS=no-shared %place -passes='openmp-offload<shared>' %t.ll 2>&1 | FileCheck %s --check-prefix=ON
; RUN: %opt -passes='openmp-offload<help>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=HELP
; OFF: %row = call ptr @__kmpc_alloc_shared(i64 64)
; ON: @row = internal addrspace(3) global [64 x i8] undef
; HELP: shared-limit=SIZE

define internal void @sequential() {
  %row = call ptr @__kmpc_alloc_shared(i64 64)
  call void @in_parallel(ptr %row)
  call void @__kmpc_free_shared(ptr %row, i64 64)
  ret void
}
