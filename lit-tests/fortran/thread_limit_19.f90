! flang 19 drops thread_limit on both sides, so the bound is the default block, which is what its host code launches.
!
! REQUIRES: llvm19
! RUN: flang -fopenmp --offload-arch=gfx90a -nogpulib --offload-host-only -S -emit-llvm %s -o - \
! RUN:   | FileCheck %s --check-prefix=HOST
! RUN: %flang-device-amd > %t.ll && %carriers < %t.ll | FileCheck %s --check-prefix=RAW
! RUN: %opt -passes=offload-kernel-metadata -S %t.ll | %carriers | FileCheck %s
! RUN: %opt -passes='offload-kernel-metadata<descriptors>' -S %t.ll | %carriers | FileCheck %s
! HOST: call i32 @__tgt_target_kernel(ptr {{[^,]*}}, i64 -1, i32 -1, i32 0,
! RAW: limited mode=1 bound=none
! CHECK: limited mode=1 bound=256
subroutine limited(a)
  integer :: a(64), i
  !$omp target teams thread_limit(512) map(tofrom: a)
  !$omp parallel do num_threads(512)
  do i = 1, 64
    a(i) = i
  end do
  !$omp end target teams
end subroutine
