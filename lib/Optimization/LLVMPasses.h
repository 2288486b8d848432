// Optimizations on LLVM IR that know the execution model.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_LLVMPASSES_H
#define OMP_SIMT_LIB_OPTIMIZATION_LLVMPASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class LoadInst;
class PassBuilder;
} // namespace llvm

namespace omp_simt {

/// The domain of the alias scopes that hold throughout a kernel.
inline constexpr llvm::StringLiteral kKernelScopes = "omp_simt.kernel";

/// Whether it gives what memory held at the launch, though a later store may
/// overwrite that.
bool isInitial(const llvm::LoadInst &load);

/// Hoists and merges such loads.
struct ReuseLoadsPass : llvm::PassInfoMixin<ReuseLoadsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// Unrolls the short loops that keep a private array out of registers.
struct UnrollPrivateLoopsPass : llvm::PassInfoMixin<UnrollPrivateLoopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// Marks the loads of memory that a kernel never writes as invariant.
struct ReadOnlyLoadsPass : llvm::PassInfoMixin<ReadOnlyLoadsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &kernel,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// A pointer whose load sees no write of the kernel is from before the launch,
/// so it points to global memory.
struct GlobalPointersPass : llvm::PassInfoMixin<GlobalPointersPass> {
  static llvm::PreservedAnalyses run(llvm::Function &kernel,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// Has the workers of a marked loop take several iterations at a time, with
/// their loads first and with 16-byte accesses.
struct TileLoopsPass : llvm::PassInfoMixin<TileLoopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// Tells LLVM that the loop markers are pure, and whether it may copy a marked
/// loop: workers in different copies could choose different tiles.
struct DeclareLoopMarkersPass : llvm::PassInfoMixin<DeclareLoopMarkersPass> {
  explicit DeclareLoopMarkersPass(bool forbidsCopies = true)
      : forbidsCopies(forbidsCopies) {}
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses) const;
  bool forbidsCopies;
};

/// Replaces the loop markers with their values.
struct DropLoopMarkersPass : llvm::PassInfoMixin<DropLoopMarkersPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// Computes an address from an earlier one that differs by little.
struct RebaseAddressesPass : llvm::PassInfoMixin<RebaseAddressesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// Gives a kernel a second body for 16-byte aligned arrays, if that lets
/// neighbouring accesses merge.
struct AlignedVersionPass : llvm::PassInfoMixin<AlignedVersionPass> {
  static llvm::PreservedAnalyses run(llvm::Function &kernel,
                                     llvm::FunctionAnalysisManager &analyses);
};

/// Adds these passes to the builder's default pipelines.
void registerOptimizations(llvm::PassBuilder &builder);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_LLVMPASSES_H
