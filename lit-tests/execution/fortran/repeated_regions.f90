! Regions run in a sequential loop and under a condition. flang 23 frees their arguments after each run.
!
! REQUIRES: executor, llvm-ge-22
! RUN: %run-fortran %s --expect spmd,lowered,no-heap | FileCheck %s
! CHECK: {{^ok$}}
program repeated_regions
  implicit none
  integer :: a(50), i, j
  a = 0
  !$omp target map(a)
  do j = 1, 4
    !$omp parallel do
    do i = 1, 50
      a(i) = a(i) + j
    end do
  end do
  if (a(1) == 10) then
    !$omp parallel do
    do i = 1, 50
      a(i) = a(i) + i
    end do
  end if
  !$omp end target
  if (any(a /= [(10 + i, i = 1, 50)])) error stop 'sums'
  print '(a)', 'ok'
end program
