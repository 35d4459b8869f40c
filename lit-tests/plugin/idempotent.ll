; A second run changes nothing: not the slots, the copies or the shields, and not what the limits left out.
; RUN: %in-both %s > %t.ll
; DEFINE: %{pass} = openmp-offload
; DEFINE: %{twice} = %opt -mtriple=nvptx64-nvidia-cuda -S -passes='%{pass}' %t.ll -o %t.once && \
; DEFINE:   %opt -mtriple=nvptx64-nvidia-cuda -S -passes='%{pass},%{pass}' %t.ll -o %t.twice && diff %t.once %t.twice
; RUN: %{twice}
; REDEFINE: %{pass} = offload-globalization
; RUN: %{twice}
; REDEFINE: %{pass} = offload-globalization<shared-limit=64;stack-limit=64>
; RUN: %{twice}
; RUN: FileCheck %s < %t.twice
; CHECK: addrspace(3) global [64 x i8]
; CHECK: call ptr @__kmpc_alloc_shared(i64 %

define internal void @sequential() {
  %first = call ptr @__kmpc_alloc_shared(i64 64)
  %second = call ptr @__kmpc_alloc_shared(i64 64)
  store ptr %first, ptr @mailbox
  store ptr %second, ptr @mailbox
  call void @helper()
  call void @recursive()
  call void @__kmpc_free_shared(ptr %second, i64 64)
  call void @__kmpc_free_shared(ptr %first, i64 64)
  ret void
}

define internal void @everyone() {
  %own = call ptr @__kmpc_alloc_shared(i64 64)
  call void @helper()
  call void @__kmpc_free_shared(ptr %own, i64 64)
  ret void
}

define internal void @helper() {
  %row = call ptr @__kmpc_alloc_shared(i64 64)
  call void @in_parallel(ptr %row)
  call void @__kmpc_free_shared(ptr %row, i64 64)
  ret void
}

define internal void @recursive() {
  %frame = call ptr @__kmpc_alloc_shared(i64 4)
  call void @in_parallel(ptr %frame)
  call void @recursive()
  call void @__kmpc_free_shared(ptr %frame, i64 4)
  ret void
}
