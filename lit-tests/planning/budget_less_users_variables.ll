; The user's own shared variables count, but only in the kernels that reach them.
; RUN: %with-runtime %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: it needs 20000 bytes{{.*}}'crowded'
; CHECK: @roomy = internal addrspace(3) global [20000 x i8] undef
; CHECK: %crowded = call ptr @__kmpc_alloc_shared(i64 %

@users = internal addrspace(3) global [30000 x i8] undef

define void @with() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @touch()
  call void @crowded_helper()
  br label %exit
exit:
  ret void
}

define void @without() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @roomy_helper()
  br label %exit
exit:
  ret void
}

define internal void @touch() {
  store i8 1, ptr addrspace(3) @users
  ret void
}

define internal void @crowded_helper() {
  %crowded = call ptr @__kmpc_alloc_shared(i64 20000)
  call void @in_parallel(ptr %crowded)
  call void @__kmpc_free_shared(ptr %crowded, i64 20000)
  ret void
}

define internal void @roomy_helper() {
  %roomy = call ptr @__kmpc_alloc_shared(i64 20000)
  call void @in_parallel(ptr %roomy)
  call void @__kmpc_free_shared(ptr %roomy, i64 20000)
  ret void
}
