; At link time the slots that each file's compile step made count against the limit.
; RUN: %in-generic %s | %opt -passes='offload-globalization<shared-limit=300>' -o %t.main.bc
; RUN: %with-runtime %S/Inputs/library.ll | %opt -passes='offload-globalization<shared-limit=300>' -o %t.library.bc
; RUN: llvm-link %t.main.bc %t.library.bc | opt -passes=internalize -internalize-public-api-list=generic_kernel -o %t.bc
; RUN: %place -passes='offload-globalization<shared-limit=300>' 2>&1 %t.bc | FileCheck %s --check-prefixes=CHECK,TIGHT --implicit-check-not='addrspace(3) global'
; RUN: %place -passes='offload-globalization<shared-limit=512>' 2>&1 %t.bc | FileCheck %s --check-prefixes=CHECK,ROOMY --implicit-check-not='call {{.*}}_shared('
; CHECK: @outer = internal addrspace(3) global [256 x i8] undef
; TIGHT: %inner = call ptr @__kmpc_alloc_shared(i64 %
; ROOMY: @inner = internal addrspace(3) global [256 x i8] undef

declare void @library()

define internal void @sequential() {
  %outer = call ptr @__kmpc_alloc_shared(i64 256)
  call void @in_parallel(ptr %outer)
  call void @library()
  call void @in_parallel(ptr %outer)
  call void @__kmpc_free_shared(ptr %outer, i64 256)
  ret void
}
