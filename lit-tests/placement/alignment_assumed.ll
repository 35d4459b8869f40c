; `__builtin_assume_aligned` is a use that needs its alignment: later passes raise the accesses to it.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: @assumed = internal addrspace(3) global [64 x i8] undef, align 64

declare void @llvm.assume(i1)

define internal void @sequential() {
  %assumed = call align 16 ptr @__kmpc_alloc_shared(i64 64)
  call void @llvm.assume(i1 true) [ "align"(ptr %assumed, i64 64) ]
  call void @in_parallel(ptr %assumed)
  call void @__kmpc_free_shared(ptr %assumed, i64 64)
  ret void
}
