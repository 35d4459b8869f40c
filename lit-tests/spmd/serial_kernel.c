// A kernel without a region needs no guards and no barriers: only its first thread runs.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-amd | %opt -passes=offload-spmd %remarks 2>&1 | FileCheck %s --check-prefix=REMARK

// CHECK: _serial_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECK: call i32 @__kmpc_target_init(
// CHECK-NEXT: [[ID:%.*]] = call i32 @llvm.{{amdgcn.workitem.id.x|nvvm.read.ptx.sreg.tid.x}}()
// CHECK-NEXT: [[FIRST:%.*]] = icmp eq i32 [[ID]], 0
// CHECK-NEXT: br i1 [[FIRST]], label %user_code.entry
// CHECK-NOT: guard
// REMARK: kernel 'serial:{{[0-9]+}}' to SPMD mode. It has no parallel region, so only its first thread runs.
void serial(int *a) {
#pragma omp target
  if (a[0]) a[0] = a[1];
}
