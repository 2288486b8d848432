// Ways to divide a range of iterations between teams or threads.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_SCHEDULES_H
#define OMP_SIMT_TRANSFORMS_OPENMP_SCHEDULES_H

#include "omp-simt/Transforms/OpenMP/IterationSpace.h"

namespace mlir::omp_simt {

/// Worker `index` of `count`, both 32-bit.
struct Share {
  Value index, count;
};

using ChunkBody = function_ref<void(IterationRange)>;

/// One chunk each, of sizes that differ by at most one.
void forOwnBlock(Emitter &emit, IterationRange range, Share share,
                 ChunkBody body);

/// Chunks of `size` iterations, dealt out in turn. Sizes are 32-bit.
void forOwnChunks(Emitter &emit, IterationRange range, Share share, Value size,
                  ChunkBody body);

/// Chunks claimed from `counter`, a 64-bit word that starts at zero.
void forDynamicChunks(Emitter &emit, IterationRange range, Value counter,
                      Value size, ChunkBody body);

/// The same with chunks that shrink to `size`.
void forGuidedChunks(Emitter &emit, IterationRange range, Value counter,
                     Value workers, Value size, ChunkBody body);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_SCHEDULES_H
