// Through a lambda or a reference, the device may name a static local of a
// function that only the host runs. Clang would give it a copy that holds
// zeros.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_STATICLOCALS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_STATICLOCALS_H

#include "Definitions.h"

namespace llvm {
class Module;
} // namespace llvm

namespace omp_simt {

class StaticLocals {
public:
  /// Before the code generator.
  void visit(Decl *definition);
  /// Leaves such variables undefined, like any other that the device lacks.
  void undefineForeign(llvm::Module &code) const;

private:
  SmallVector<std::string> names;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_STATICLOCALS_H
