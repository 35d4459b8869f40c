! flang's host code may not pass thread_limit on, so no bound exceeds the clause: the kernel may yet become SPMD.
!
! REQUIRES: llvm-ge-22
! RUN: %flang-device-amd > %t.ll
! RUN: %opt -passes=offload-kernel-metadata -S %t.ll | %carriers | FileCheck %s --match-full-lines
!
! flang copies the bound to the functions that it outlines. No copy may stay below a bound that was raised.
! RUN: FileCheck %s --check-prefix=COPIED < %t.ll
! RUN: %opt -passes='offload-kernel-metadata<descriptors>' -S %t.ll \
! RUN:   | FileCheck %s --check-prefix=RAISED --implicit-check-not='"1,64"' --implicit-check-not='limit"="64" "target'
! COPIED: attributes #{{[0-9]+}} = { nounwind "amdgpu-flat-work-group-size"="1,64"
! RAISED: "amdgpu-flat-work-group-size"="128,128"

! CHECK: limited mode=1 bound=64
subroutine limited(a)
  integer :: a(64), i
  !$omp target teams thread_limit(64) map(tofrom: a)
  a(1) = 0
  !$omp parallel do
  do i = 1, 64
    a(i) = i
  end do
  !$omp end target teams
end subroutine

! CHECK: run_time_limit mode=1 bound=none
subroutine run_time_limit(a, n)
  integer :: a(64), n
  !$omp target teams thread_limit(n) map(tofrom: a)
  a(1) = 0
  !$omp end target teams
end subroutine
