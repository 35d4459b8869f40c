; The budget covers a kernel's callees, and keeps what is used most per byte. The rest is shielded, with the numbers.
; RUN: %in-generic %s | %place -passes='offload-globalization<shared-limit=511>' 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK: it needs 256 bytes, and 256 of the kernel's shared memory budget of 511 bytes{{.*}}shielded{{.*}}'cold'
; CHECK: @hot = internal addrspace(3) global [256 x i8] undef
; CHECK: %cold = call ptr @__kmpc_alloc_shared(i64 %
; CHECK: call void @__kmpc_free_shared(ptr %cold
;
; RUN: %in-generic %s | %place -passes='offload-globalization<shared-limit=512>' 2>&1 | FileCheck %s --check-prefix=BOTH --implicit-check-not='call {{.*}}_shared('
; BOTH-COUNT-2: addrspace(3) global [256 x i8]
; RUN: %in-generic %s | %place -passes='offload-globalization<shared-limit=0>' 2>&1 | FileCheck %s --check-prefix=NONE --implicit-check-not='addrspace(3) global'
; NONE-COUNT-2: call ptr @__kmpc_alloc_shared(i64 %

define internal void @sequential() {
  %cold = call ptr @__kmpc_alloc_shared(i64 256)
  store ptr %cold, ptr @mailbox
  call void @callee()
  call void @__kmpc_free_shared(ptr %cold, i64 256)
  ret void
}

define internal void @callee() {
  %hot = call ptr @__kmpc_alloc_shared(i64 256)
  store ptr %hot, ptr @mailbox
  br label %loop
loop:
  %again = load volatile i1, ptr %hot
  br i1 %again, label %loop, label %exit
exit:
  call void @__kmpc_free_shared(ptr %hot, i64 256)
  ret void
}
