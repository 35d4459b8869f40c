! flang declares a private array only through its descriptor, and gives every module the same name.
! REQUIRES: flang, llvm-ge-22
! RUN: rm -rf "%t" && mkdir "%t" && cd "%t" && cp "%s" first.f90 && cp "%s" second.f90
! DEFINE: %{flang} = env OFFLOAD_PLUGIN_OPTIONS=report=reports flang -fc1 -triple amdgcn-amd-amdhsa -target-cpu gfx90a \
! DEFINE:   -fopenmp -fopenmp-is-target-device -debug-info-kind=standalone -O1 -fpass-plugin=%plugin -emit-llvm
! RUN: %{flang} first.f90 && %{flang} second.f90
! RUN: cat reports/first.f90.*.txt reports/second.f90.*.txt | FileCheck "%s"

! CHECK: Offload report: first.f90 for gfx90a
! CHECK: tile {{.*}} first.f90:[[#@LINE+4]] 256 shared
! CHECK: Offload report: second.f90 for gfx90a

subroutine reverse(out)
  integer :: out(64, 4), t, i, tile(64)
  !$omp target teams distribute private(tile) map(from: out)
  do t = 1, 4
    !$omp parallel do
    do i = 1, 64
      tile(i) = i + t
    end do
    !$omp parallel do
    do i = 1, 64
      out(i, t) = tile(65 - i)
    end do
  end do
end subroutine
