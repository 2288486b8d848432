// C's types say which stores a load may see. LLVM would also take them to let a
// store pass earlier accesses, whose memory it may give another type.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_EFFECTIVETYPES_H
#define OMP_SIMT_LIB_OPTIMIZATION_EFFECTIVETYPES_H

#include "llvm/IR/Function.h"

namespace omp_simt {

/// While this lives, stores have the tags that `HideStoredTypesPass` hid.
class RevealedTypes {
public:
  explicit RevealedTypes(llvm::Function &function);
  RevealedTypes(const RevealedTypes &) = delete;
  RevealedTypes &operator=(const RevealedTypes &) = delete;
  ~RevealedTypes();

  bool empty() const { return hidden.empty(); }

private:
  llvm::SmallVector<std::pair<llvm::Instruction *, llvm::MDNode *>> hidden;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_EFFECTIVETYPES_H
