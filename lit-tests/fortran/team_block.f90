! flang puts tile on one thread's stack, though the whole team writes and reads it. scratch is no other thread's.
!
! flang 23 globalizes such variables itself.
! UNSUPPORTED: llvm-ge-23
! DEFINE: %{check} = FileCheck %s --implicit-check-not='addrspace(3) global' --implicit-check-not='alloca [64 x i32]'
! RUN: %flang-device-amd > %t.ll && FileCheck %s --check-prefix=RAW < %t.ll
! RUN: %opt -passes=openmp-offload -S %t.ll | %{check}
! RUN: %opt -passes=offload-globalization -S %t.ll | FileCheck %s --implicit-check-not='alloca [64 x i32]'
! RUN: %flang-raw-nvptx | %opt -passes=openmp-offload -S | %{check}
! RAW: alloca [64 x i32]
! CHECK: [[TILE:@[^ ]+]] = internal addrspace(3) global [256 x i8]
! CHECK-DAG: addrspacecast (ptr addrspace(3) [[TILE]] to ptr)
! CHECK-DAG: alloca [7 x i32]
subroutine reverse(o)
  integer :: o(64), i
  !$omp target teams map(from: o)
  block
    integer :: tile(64)
    !$omp parallel do
    do i = 1, 64
      block
        integer :: scratch(7)
        scratch(mod(i, 7) + 1) = i
        tile(i) = scratch(mod(i, 7) + 1)
      end block
    end do
    !$omp parallel do
    do i = 1, 64
      o(i) = tile(65 - i)
    end do
  end block
  !$omp end target teams
end subroutine
