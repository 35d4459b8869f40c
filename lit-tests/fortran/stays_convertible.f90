! flang's regions have no wrapper for the workers of a generic kernel to call, so they only run in SPMD mode.
! A kernel that we cannot convert must stay open to openmp-opt, where one of clang's would be kept generic.
!
! RUN: %flang-device-amd -O2 -fpass-plugin=%plugin -Rpass-missed=openmp-offload 2> %t.remarks \
! RUN:   | FileCheck %s --implicit-check-not=offload-keep-generic
! RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
! CHECK: _kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 1,
! REMARK: Kernel 'blocked_:{{[0-9]+}}' is not converted to SPMD mode: {{.*}}'elsewhere_'
subroutine blocked(a)
  integer :: a(64), i
  !$omp target teams map(tofrom: a)
  call elsewhere(a(1))
  !$omp parallel do
  do i = 1, 64
    a(i) = i
  end do
  !$omp end target teams
end subroutine
