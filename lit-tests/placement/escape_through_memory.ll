; Pointers are followed through slots, fields and copies. Only what reaches the mailbox leaves its thread.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK-LABEL: define internal void @everyone()
; CHECK-DAG: %kept_in_slot = alloca
; CHECK-DAG: %kept_in_field = alloca
; CHECK-DAG: %sent_from_slot = call
; CHECK-DAG: %sent_from_field = call
; CHECK-DAG: %sent_in_holder = call
; CHECK-DAG: %sent_by_copy = call

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @everyone() {
  %quiet_slot = alloca ptr
  %slot = alloca ptr
  %pair = alloca { ptr, ptr }
  %holder = alloca ptr
  %source = alloca ptr
  %kept_in_slot = call ptr @__kmpc_alloc_shared(i64 4)
  %kept_in_field = call ptr @__kmpc_alloc_shared(i64 4)
  %sent_from_slot = call ptr @__kmpc_alloc_shared(i64 4)
  %sent_from_field = call ptr @__kmpc_alloc_shared(i64 4)
  %sent_in_holder = call ptr @__kmpc_alloc_shared(i64 4)
  %sent_by_copy = call ptr @__kmpc_alloc_shared(i64 4)

  store ptr %kept_in_slot, ptr %quiet_slot
  %quiet = load ptr, ptr %quiet_slot
  store i32 1, ptr %quiet
  store ptr %sent_from_slot, ptr %slot
  %from_slot = load ptr, ptr %slot
  store ptr %from_slot, ptr @mailbox

  %second = getelementptr { ptr, ptr }, ptr %pair, i32 0, i32 1
  store ptr %kept_in_field, ptr %pair
  store ptr %sent_from_field, ptr %second
  %from_field = load ptr, ptr %second
  store ptr %from_field, ptr @mailbox

  store ptr %sent_in_holder, ptr %holder
  store ptr %holder, ptr @mailbox
  store ptr %sent_by_copy, ptr %source
  call void @llvm.memcpy.p0.p0.i64(ptr @mailbox, ptr %source, i64 8, i1 false)

  call void @__kmpc_free_shared(ptr %sent_by_copy, i64 4)
  call void @__kmpc_free_shared(ptr %sent_in_holder, i64 4)
  call void @__kmpc_free_shared(ptr %sent_from_field, i64 4)
  call void @__kmpc_free_shared(ptr %sent_from_slot, i64 4)
  call void @__kmpc_free_shared(ptr %kept_in_field, i64 4)
  call void @__kmpc_free_shared(ptr %kept_in_slot, i64 4)
  ret void
}
