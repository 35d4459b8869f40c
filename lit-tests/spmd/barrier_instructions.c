// A guard tests the hardware's thread id, and its barrier also orders memory.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S > %t.amd.ll
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S > %t.nvptx.ll
// RUN: FileCheck %s --check-prefixes=CHECK,AMD < %t.amd.ll
// RUN: FileCheck %s --check-prefixes=CHECK,%if llvm-ge-21 %{RENAMED%} %else %{NVPTX%} < %t.nvptx.ll
// RUN: llc < %t.amd.ll | FileCheck %s --check-prefix=GCN
// RUN: llc -mcpu=sm_80 < %t.nvptx.ll | FileCheck %s --check-prefix=PTX

// AMD: [[ID:%.*]] = call i32 @llvm.amdgcn.workitem.id.x()
// NVPTX: [[ID:%.*]] = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
// RENAMED: [[ID:%.*]] = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
// CHECK-NEXT: [[FIRST:%.*]] = icmp eq i32 [[ID]], 0
// CHECK-NEXT: br i1 [[FIRST]], label %guard, label %guard.end
// CHECK: store i32 11
// CHECK: {{^guard.end[0-9]*}}:
// AMD-NEXT: fence syncscope("workgroup") release
// AMD-NEXT: call void @llvm.amdgcn.s.barrier()
// AMD-NEXT: fence syncscope("workgroup") acquire
// NVPTX-NEXT: call void @llvm.nvvm.barrier0()
// RENAMED-NEXT: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
// GCN: s_barrier
// PTX: bar.sync 0;
void write_then_read(int *a) {
#pragma omp target
  {
    a[0] = 11;
    int seen = a[1];
#pragma omp parallel
    a[2] = seen;
  }
}
