; An SPMD kernel whose threads all call the test's @everyone.
define void @spmd_kernel() "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @everyone()
  ret void
}
