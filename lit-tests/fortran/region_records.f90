! flang 23 frees a region's arguments behind it. That is mended in a loop, and left where it runs once.
!
! REQUIRES: llvm23
! RUN: %flang-device-amd | %opt -passes=openmp-offload %remarks 2>&1 | grep -c 'Mended a region' | grep -x 1
! RUN: %flang-device-amd | %opt -passes='openmp-offload<no-spmd;no-globalization>' -S | FileCheck %s
! CHECK-LABEL: define {{.*}}repeated
! CHECK: [[RECORD:%structArg[0-9]*]] = call {{.*}}@__kmpc_alloc_shared
! CHECK: call void @__kmpc_free_shared(ptr [[RECORD]],
! CHECK-NEXT: call void @__kmpc_target_deinit
subroutine repeated(a)
  integer :: a(50), i, j
  !$omp target map(a)
  do j = 1, 4
    !$omp parallel do
    do i = 1, 50
      a(i) = a(i) + j
    end do
  end do
  !$omp end target
end subroutine

subroutine once(a)
  integer :: a(50), i
  !$omp target map(a)
  a(1) = 0
  !$omp parallel do
  do i = 1, 50
    a(i) = a(i) + 1
  end do
  !$omp end target
end subroutine
