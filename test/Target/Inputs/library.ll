define float @halve(float %x) {
  %half = fmul float %x, 0.5
  ret float %half
}

define void @not_needed() {
  call void @not_defined()
  ret void
}

declare void @not_defined()
