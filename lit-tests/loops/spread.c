// All threads of a block enter a `distribute` loop that has no region, unless the launch has one team.
//
// DEFINE: %{spread} = openmp-offload<no-lower-runtime>
// RUN: %raw-amd | %opt -passes='%{spread}' -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes='%{spread}' -S | FileCheck %s
// RUN: %raw-amd | %opt -passes='function(sroa),%{spread}' -S | FileCheck %s
// RUN: %raw-nvptx -g | %opt -passes='%{spread}' -S | FileCheck %s
// RUN: %rewrites Spread --in-all
//
// DEFINE: %{kept} = %rewrites Spread --forms amd --in-none --options
// RUN: %{kept} no-spread
// RUN: %{kept} no-loops
// RUN: %{kept} no-spmd
// RUN: %{kept} no-independent-iterations
// RUN: %{kept} 'skip=kernel*'
// RUN: %{kept} only=other

// CHECK: _kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECK: call i32 @llvm.ctlz.i32(i32 [[TEAMS:%.*]], i1 true)
// CHECK: [[BUSY:%.*]] = select i1 %{{.*}}, i32 %{{.*}}, i32 1
// CHECK-NOT: @__kmpc_distribute_static_init
// CHECK: [[STEP:%.*]] = mul i32 [[TEAMS]], [[BUSY]]
// CHECK: add nuw nsw i32 %{{.*}}, [[STEP]]
void kernel(int *a, int n) {
#pragma omp target teams distribute
  for (int i = 0; i < n; i++) a[i] = i;
}
