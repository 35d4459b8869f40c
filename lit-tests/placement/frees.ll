; Every matching free goes, however many there are and however the pointer reaches them.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='call {{.*}}_shared('
; RUN: %in-generic %s | sed -e '/_free_shared/s/, i64.*)/)/' | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='call {{.*}}_shared('
; CHECK: @team = internal addrspace(3) global [16 x i8] undef
; CHECK: %own = alloca [4 x i8]

define internal void @sequential() {
  %slot = alloca ptr
  %team = call ptr @__kmpc_alloc_shared(i64 16)
  %own = call ptr @__kmpc_alloc_shared(i64 4)
  store ptr %team, ptr %slot
  call void @in_parallel(ptr %team)
  %way = load i32, ptr %team
  switch i32 %way, label %first [ i32 1, label %second
                                  i32 2, label %third ]
first:
  call void @__kmpc_free_shared(ptr %own, i64 4)
  call void @__kmpc_free_shared(ptr %team, i64 16)
  ret void
second:
  call void @__kmpc_free_shared(ptr %own, i64 4)
  call void @__kmpc_free_shared(ptr %team, i64 16)
  ret void
third:
  %reloaded = load ptr, ptr %slot
  call void @__kmpc_free_shared(ptr %own, i64 4)
  call void @__kmpc_free_shared(ptr %reloaded, i64 16)
  ret void
}
