// Votes and scans over all lanes of a group, in LLVM IR.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_LANEGROUP_H
#define OMP_SIMT_LIB_OPTIMIZATION_LANEGROUP_H

#include "llvm/IR/IRBuilder.h"

namespace omp_simt {

class LaneGroup {
public:
  LaneGroup(llvm::IRBuilderBase &builder, llvm::Value *lane, unsigned width);

  llvm::Value *voteAll(llvm::Value *condition);

  /// Scans as `marker` does, in place, with a run of `values` in each lane.
  /// Starts from `total`, and updates it.
  void scan(llvm::CallInst &marker, llvm::MutableArrayRef<llvm::Value *> values,
            llvm::Value *&total);

private:
  /// The value of the lane `distance` below, or its own if there is none.
  llvm::Value *fromBelow(llvm::Value *value, unsigned distance);
  llvm::Value *shuffle(llvm::Intrinsic::ID kind, llvm::Value *value,
                       unsigned source, unsigned bound);

  llvm::IRBuilderBase &builder;
  llvm::Value *lane, *mask;
  unsigned width;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_LANEGROUP_H
