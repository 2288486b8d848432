// `memcpy` and its like, where they become loads and stores.

#include "Support/Copies.h"

using namespace mlir;
using namespace mlir::omp_simt;

std::optional<uint64_t>
mlir::omp_simt::getCopyAlignment(LLVM::MemcpyOp copy, unsigned operand,
                                 const DataLayout &layout) {
  if (auto variable = copy->getOperand(operand).getDefiningOp<LLVM::AllocaOp>())
    return variable.getAlignment().value_or(
        layout.getTypeABIAlignment(variable.getElemType()));
  ArrayAttr all = copy.getArgAttrsAttr();
  auto known =
      all ? cast<DictionaryAttr>(all[operand])
                .getAs<IntegerAttr>(LLVM::LLVMDialect::getAlignAttrName())
          : nullptr;
  return known ? std::optional(known.getInt()) : std::nullopt;
}
