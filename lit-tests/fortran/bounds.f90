! flang's kernels get bounds. Its loop bodies are callbacks of the runtime, and are analysed like callees.
!
! DEFINE: %{check} = %carriers | FileCheck %s --match-full-lines
! RUN: %flang-device-amd | %opt -passes=openmp-offload -S > %t.ll && cat %t.ll | %{check} -DDEFAULT=256
! RUN: %opt -passes=openmp-offload -S %t.ll | %{check} -DDEFAULT=256
! RUN: %flang-raw-nvptx | %opt -passes=openmp-offload -S | %{check} -DDEFAULT=128
! RUN: %flang-device-amd -O2 -fpass-plugin=%plugin | %{check} -DDEFAULT=256

! CHECK: serial mode=3 bound=1
subroutine serial(x)
  integer :: x
  !$omp target map(tofrom: x)
  x = x + 1
  !$omp end target
end subroutine

! CHECK: sixteen mode=3 bound=16
subroutine sixteen(a)
  integer :: a(64), i
  !$omp target teams map(tofrom: a)
  !$omp parallel num_threads(1)
  a(1) = 0
  !$omp end parallel
  !$omp parallel do num_threads(16)
  do i = 1, 64
    a(i) = i
  end do
  !$omp end target teams
end subroutine

! CHECK: no_clause mode={{[23]}} bound=[[DEFAULT]]
subroutine no_clause(a)
  integer :: a(64), i
  !$omp target parallel do map(tofrom: a)
  do i = 1, 64
    a(i) = i
  end do
end subroutine

! CHECK: unknown_in_loop mode={{.}} bound=[[DEFAULT]]
subroutine unknown_in_loop(a)
  integer :: a(64), i
  !$omp target teams map(tofrom: a)
  !$omp parallel num_threads(1)
  a(1) = 0
  !$omp end parallel
  !$omp parallel do num_threads(16)
  do i = 1, 64
    call elsewhere(a(i))
  end do
  !$omp end target teams
end subroutine
