; In each kernel `a` is still live while `b` is used, though no instruction names it afterwards.
; RUN: %with-runtime %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='call {{.*}}_shared(' --implicit-check-not='shares them'
; CHECK-COUNT-8: addrspace(3) global [64 x i8] undef

define void @first() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @round_the_loop()
  br label %exit
exit:
  ret void
}

define internal void @round_the_loop() {
  %a = call ptr @__kmpc_alloc_shared(i64 64)
  %b = call ptr @__kmpc_alloc_shared(i64 64)
  br label %loop
loop:
  call void @in_parallel(ptr %a)
  call void @in_parallel(ptr %b)
  %again = load volatile i1, ptr @mailbox
  br i1 %again, label %loop, label %exit
exit:
  call void @__kmpc_free_shared(ptr %b, i64 64)
  call void @__kmpc_free_shared(ptr %a, i64 64)
  ret void
}

define void @second() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @published()
  br label %exit
exit:
  ret void
}

define internal void @published() {
  %a = call ptr @__kmpc_alloc_shared(i64 64)
  %b = call ptr @__kmpc_alloc_shared(i64 64)
  store ptr %a, ptr @mailbox
  call void @in_parallel(ptr %b)
  call void @__kmpc_free_shared(ptr %b, i64 64)
  call void @__kmpc_free_shared(ptr %a, i64 64)
  ret void
}

define void @third() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @through_holder()
  br label %exit
exit:
  ret void
}

define internal void @through_holder() {
  %holder = alloca [1 x ptr]
  %a = call ptr @__kmpc_alloc_shared(i64 64)
  %b = call ptr @__kmpc_alloc_shared(i64 64)
  store ptr %a, ptr %holder
  call void @in_parallel(ptr %a)
  call void @in_parallel(ptr %b)
  call void @use_held(ptr %holder)
  call void @__kmpc_free_shared(ptr %b, i64 64)
  call void @__kmpc_free_shared(ptr %a, i64 64)
  ret void
}

define internal void @use_held(ptr %holder) {
  %held = load ptr, ptr %holder
  call void @in_parallel(ptr %held)
  ret void
}

define void @fourth() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @through_integer()
  br label %exit
exit:
  ret void
}

define internal void @through_integer() {
  %a = call ptr @__kmpc_alloc_shared(i64 64)
  %b = call ptr @__kmpc_alloc_shared(i64 64)
  %bits = ptrtoint ptr %a to i64
  call void @in_parallel(ptr %a)
  call void @in_parallel(ptr %b)
  %again = inttoptr i64 %bits to ptr
  store i8 1, ptr %again
  call void @__kmpc_free_shared(ptr %b, i64 64)
  call void @__kmpc_free_shared(ptr %a, i64 64)
  ret void
}
