; Callees that run one after another share bytes. A caller's variable that is live across them keeps its own global.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global' --implicit-check-not='call {{.*}}_shared('
; CHECK-DAG: @across = internal addrspace(3) global [32 x i8] undef
; CHECK-DAG: addrspace(3) global [256 x i8] undef
;
; RUN: %in-generic %s | %place -passes='offload-globalization<no-reuse>' 2>&1 | FileCheck %s --check-prefix=APART
; APART-DAG: @across = internal addrspace(3) global [32 x i8] undef
; APART-DAG: @a = internal addrspace(3) global [256 x i8] undef
; APART-DAG: @b = internal addrspace(3) global [128 x i8] undef

define internal void @sequential() {
  %across = call ptr @__kmpc_alloc_shared(i64 32)
  call void @in_parallel(ptr %across)
  call void @first()
  call void @second()
  call void @in_parallel(ptr %across)
  call void @__kmpc_free_shared(ptr %across, i64 32)
  ret void
}

define internal void @first() {
  %a = call ptr @__kmpc_alloc_shared(i64 256)
  call void @in_parallel(ptr %a)
  call void @__kmpc_free_shared(ptr %a, i64 256)
  ret void
}

define internal void @second() {
  %b = call ptr @__kmpc_alloc_shared(i64 128)
  call void @in_parallel(ptr %b)
  call void @__kmpc_free_shared(ptr %b, i64 128)
  ret void
}
