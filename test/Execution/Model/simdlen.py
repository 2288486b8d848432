# Without --lanes, simdlen(N) makes groups of N lanes, several to a warp. Each group runs a loop of
# its own length. This script writes the kernels.
# RUN: %python %s > %t.mlir
# RUN: %run-kernels %t.mlir

print("""
// PY: rows, columns = np.indices((9, 70))
// PY: def lanes_of(width): return np.where(columns < 8 * rows, columns % width, -1)""")
for length, width in [(2, 2), (4, 4), (8, 8), (16, 16), (32, 32), (64, 32), (12, 8)]:
    print(f"""
// PY: launch = simdlen{length}(inout(np.full((9, 70), -1), lanes_of({width})), threads=5)
// PY: launch.counts("block[0] == 5 * {width}")
func.func @simdlen{length}(%out: memref<9x70xi32>) attributes {{omp_simt.kernel}} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  omp.parallel {{
    omp.wsloop {{
      omp.loop_nest (%row) : index = (%c0) to (%c9) step (%c1) {{
        %n = arith.muli %row, %c8 : index
        omp.simd simdlen({length}) {{
          omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {{
            %lane = omp_simt.lane_id
            memref.store %lane, %out[%row, %i] : memref<9x70xi32>
            omp.yield
          }}
        }}
        omp.yield
      }}
    }}
    omp.terminator
  }}
  return
}}""")
