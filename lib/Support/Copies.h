// `memcpy` and its like, where they become loads and stores.

#ifndef OMP_SIMT_LIB_SUPPORT_COPIES_H
#define OMP_SIMT_LIB_SUPPORT_COPIES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::omp_simt {

/// What is known of an address of `copy`: 0 is the destination, 1 the source.
std::optional<uint64_t> getCopyAlignment(LLVM::MemcpyOp copy, unsigned operand,
                                         const DataLayout &layout);

/// Such a variable must be split before it is promoted. MLIR would take the
/// other address for an aligned one, and drop the padding.
inline bool isCopied(LLVM::AllocaOp variable) {
  return llvm::any_of(
      variable->getUsers(),
      llvm::IsaPred<LLVM::MemcpyOp, LLVM::MemcpyInlineOp, LLVM::MemmoveOp>);
}

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_SUPPORT_COPIES_H
