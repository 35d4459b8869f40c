; `only=` and `skip=` choose kernels. A helper of both gets a copy for the chosen one.
; RUN: %with-runtime %s | %place -passes='offload-globalization<only=first>' 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; RUN: %with-runtime %s | %place -passes='offload-globalization<skip=sec*>' 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; RUN: %with-runtime %s | %place -passes='offload-globalization<skip=*>' 2>&1 | FileCheck %s --check-prefix=NONE --implicit-check-not='addrspace(3) global'
; CHECK: `skip=` says so{{.*}}'b'
; CHECK-DAG: @{{a|a.c|c.a}} = internal addrspace(3) global
; CHECK: %b = call ptr @__kmpc_alloc_shared(i64 8)
; CHECK: %c = call ptr @__kmpc_alloc_shared(i64 4)
; NONE-COUNT-3: call ptr @__kmpc_alloc_shared(i64 {{4|8}})

define void @first() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @of_first()
  call void @of_both()
  br label %exit
exit:
  ret void
}

define void @second() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @of_second()
  call void @of_both()
  br label %exit
exit:
  ret void
}

define internal void @of_first() {
  %a = call ptr @__kmpc_alloc_shared(i64 4)
  call void @in_parallel(ptr %a)
  call void @__kmpc_free_shared(ptr %a, i64 4)
  ret void
}

define internal void @of_second() {
  %b = call ptr @__kmpc_alloc_shared(i64 8)
  call void @in_parallel(ptr %b)
  call void @__kmpc_free_shared(ptr %b, i64 8)
  ret void
}

define internal void @of_both() {
  %c = call ptr @__kmpc_alloc_shared(i64 4)
  call void @in_parallel(ptr %c)
  call void @__kmpc_free_shared(ptr %c, i64 4)
  ret void
}
