// Selects the scalar instructions that the back end passes over.

#include "Selection.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omp_simt;

PreservedAnalyses SelectArithmeticPass::run(Function &function,
                                            FunctionAnalysisManager &) {
  return PreservedAnalyses::all();
}
