program squares
  integer :: x(64), i
  !$omp target parallel do map(from:x)
  do i = 1, 64
    x(i) = i * i
  end do
  print *, x(8)
end program
