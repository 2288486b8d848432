// Launch shapes on which the hand-written kernels and their launchers agree.

#ifndef OMP_SIMT_BENCH_CUDA_SHAPES_H
#define OMP_SIMT_BENCH_CUDA_SHAPES_H

namespace omp_simt::bench {

constexpr int kBlockSize = 256;
constexpr int kShortRowLanes = 4;
/// How far a thread of the stencil marches along z.
constexpr int kPlanesPerThread = 8;
constexpr int kStencilTileWidth = 64;
constexpr int kStencilTileHeight = kBlockSize / kStencilTileWidth;

} // namespace omp_simt::bench

#endif // OMP_SIMT_BENCH_CUDA_SHAPES_H
