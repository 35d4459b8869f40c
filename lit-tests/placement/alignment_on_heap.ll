; A variable that stays with the runtime and needs more than its alignment of 16 is padded. Its free gets the address and
; the size that were allocated.
;
; RUN: %in-generic %s | %place -passes='offload-globalization<shared-limit=0>' 2>&1 | FileCheck %s
define internal void @sequential() {
  call void @wide()
  call void @natural()
  ret void
}

; CHECK-LABEL: define internal void @wide(
; CHECK: load i64, ptr @__offload_opaque_size_112
; CHECK: %variable = call {{.*}}@__kmpc_alloc_shared(
; CHECK: [[PADDING:%.*]] = and i64 %{{.*}}, 63
; CHECK-NEXT: [[ALIGNED:%.*]] = getelementptr i8, ptr %variable, i64 [[PADDING]]
; CHECK-NEXT: store i32 0, ptr [[ALIGNED]], align 64
; CHECK-NEXT: call void @in_parallel(ptr [[ALIGNED]])
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %variable, i64 112)
define internal void @wide() {
  %variable = call align 16 ptr @__kmpc_alloc_shared(i64 64)
  store i32 0, ptr %variable, align 64
  call void @in_parallel(ptr %variable)
  call void @__kmpc_free_shared(ptr %variable, i64 64)
  ret void
}

; CHECK-LABEL: define internal void @natural(
; CHECK: load i64, ptr @__offload_opaque_size_64
; CHECK: %variable = call {{.*}}@__kmpc_alloc_shared(
; CHECK-NEXT: store i32 0, ptr %variable, align 16
; CHECK-NEXT: call void @in_parallel(ptr %variable)
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %variable, i64 64)
define internal void @natural() {
  %variable = call align 16 ptr @__kmpc_alloc_shared(i64 64)
  store i32 0, ptr %variable, align 16
  call void @in_parallel(ptr %variable)
  call void @__kmpc_free_shared(ptr %variable, i64 64)
  ret void
}
