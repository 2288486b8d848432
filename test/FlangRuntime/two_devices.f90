! RUN: simt-flang %s -o %t && simt-sim --check --devices=2 -- %t | grep ok
! Each device has its own variables and its own workspace.
module counters
  integer :: base = 0
  !$omp declare target(base)
end module

program two_devices
  use counters
  use omp_lib
  implicit none
  integer :: device, total, i
  if (omp_get_num_devices() /= 2) error stop 1
  do device = 0, 1
    base = 10*device + 1
    !$omp target update to(base) device(device)
  end do
  do device = 0, 1
    total = 0
    !$omp target teams distribute parallel do reduction(+:total) device(device)
    do i = 1, 300
      total = total + base
    end do
    if (total /= 300*(10*device + 1)) error stop 2
  end do
  print '(a)', 'ok'
end program
