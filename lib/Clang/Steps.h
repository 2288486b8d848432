// The steps of `importClang`.

#ifndef OMP_SIMT_LIB_CLANG_STEPS_H
#define OMP_SIMT_LIB_CLANG_STEPS_H

#include "ImportClang.h"
#include "Support/ModuleEditing.h"

namespace mlir::omp_simt {

/// Adds the C library's routines that `code` calls, and removes what only
/// Clang's own back end can use.
void prepareForImport(llvm::Module &code, const HostInterface &host);

/// Names kernels as the host has, and defines what it has registered for
/// `indirect` functions.
void matchEntries(llvm::Module &code, const HostInterface &host);

/// Gives variables the names that the host has registered.
void exposeVariables(llvm::Module &code, const HostInterface &host);

/// The number of the marker that `op` is, if it is one.
inline std::optional<marker::Number> getMarker(Operation *op) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return marker::getNumber(call ? call.getCallee().value_or("") : "");
}

/// The record of `op`, if that is a marker of this kind.
template <typename Kind>
const Kind *getRecord(Operation *op, const marker::Table &markers) {
  std::optional<marker::Number> number = getMarker(op);
  return number ? std::get_if<Kind>(&markers[*number]) : nullptr;
}

/// The blocks between a `Begin` and its `End`, without those of inner pairs.
struct MarkedRegion {
  /// The entry comes first.
  SmallVector<Block *> blocks;
  /// Null if the region never ends.
  Block *after = nullptr;
};

struct MarkedFunction {
  /// Each comes after those that dominate it.
  SmallVector<LLVM::CallOp> calls;
  /// By their `Begin`, which is the last op before a branch, as is an `End`.
  DenseMap<Operation *, MarkedRegion> regions;
};

MarkedFunction findRegions(Function function, const marker::Table &markers);

/// Makes the recipes of reductions, each once.
class Recipes {
public:
  explicit Recipes(SymbolTable &symbols) : symbols(symbols) {}

  struct Recipe {
    omp::DeclareReductionOp op;
    bool byReference = false;
  };
  /// `call` is the marker of `item`.
  Recipe get(const marker::Reduced &item, LLVM::CallOp call);

  /// What stands for an array: its address, its count and the element's size.
  static Type getDescriptorType(MLIRContext *context);
  /// The position of the last assignment, which is -1 for none, and its value.
  static Type getLatestType(const marker::Reduced &item, MLIRContext *context);

private:
  Recipe getForElement(const marker::Reduced &item, LLVM::CallOp call);
  omp::DeclareReductionOp
  getOrDefine(Location loc, const Twine &name, Type type,
              function_ref<void(Emitter &, omp::DeclareReductionOp)> define);

  SymbolTable &symbols;
};

/// A reduction's item, as far as the constructs around a marker have come.
struct ReducedItem {
  Recipes::Recipe recipe;
  /// What the next construct reduces into.
  Value current;
};

/// What the markers of one function have stood for so far.
struct MarkerValues {
  DenseMap<marker::Number, Value> addresses;
  DenseMap<marker::Number, ReducedItem> items;
  /// The variables of each loop nest, which may be wider than the source's.
  DenseMap<Operation *, Values> counters;
};

/// Makes the ops for `begin` before its `call`. Returns the first block of the
/// innermost one, which is still empty.
Block *buildConstruct(LLVM::CallOp call, const marker::Begin &begin,
                      MarkerValues &values, SymbolTable &symbols);

/// Replaces the markers of `function` by constructs, except for `Variable`,
/// `Rebase` and `Kernel`.
LogicalResult raiseMarkers(Function function, const marker::Table &markers,
                           SymbolTable &symbols);

/// Moves each variable into the construct that owns it, and makes values of
/// those that need no memory.
void placeLocalVariables(Function function, const marker::Table &markers);

/// Gives a kernel its attributes, and the parameters that the host passes.
/// `own` has those that Clang gave it.
LogicalResult finishKernel(Function kernel, const marker::Kernel &record,
                           ArrayRef<HostInterface::Parameter> own,
                           ArrayRef<HostInterface::Parameter> passed);

/// Turns `assert`, `abort` and their like into `omp_simt.assert`, and the
/// calls that Clang makes for `atomic` into ops.
LogicalResult lowerLibraryCalls(Function function, SymbolTable &symbols);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_CLANG_STEPS_H
