! Its kernel cannot be built, so the link must leave this member in its archive.
subroutine unused(x)
  real :: x
  !$omp target map(from: x)
  call random_number(x)
  !$omp end target
end subroutine
