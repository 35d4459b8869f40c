; A generic kernel whose main thread calls the test's @sequential.
define void @generic_kernel() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @sequential()
  br label %exit
exit:
  ret void
}
