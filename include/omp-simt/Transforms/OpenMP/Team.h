// What the lowerings of all OpenMP constructs need.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_TEAM_H
#define OMP_SIMT_TRANSFORMS_OPENMP_TEAM_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/ModuleEditing.h"

namespace mlir::omp_simt {

struct ModuleContext {
  explicit ModuleContext(ModuleOp module) : module(module), layout(module) {}

  SymbolTable &getTable() { return symbols.getSymbolTable(module); }

  ModuleOp module;
  DataLayout layout;
  SymbolTableCollection symbols;
};

inline Value query(Emitter &emit, QueryKind kind) {
  return emit.make<QueryOp>(kind);
}

/// Replaces the queries in `region` for which `answer` gives a value.
void answerQueries(Region &region,
                   function_ref<Value(Emitter &, QueryKind)> answer);

/// A positive clause value as a 32-bit count. Larger values saturate.
Value toCount(Emitter &emit, Value clause);

/// Frees what a construct allocated at run time, when it ends.
class StackFrame {
public:
  explicit StackFrame(Emitter &emit)
      : top(emit.make<LLVM::StackSaveOp>(emit.getPointerType())) {}
  void release(Emitter &emit) const { emit.make<LLVM::StackRestoreOp>(top); }

private:
  Value top;
};

/// The threads that a construct binds to.
class Team {
public:
  /// For a construct in a parallel region, or the region itself.
  static Team of(Operation *construct);
  /// All groups of a block of `kernel`.
  static Team ofBlock(Function kernel);

  bool isSerial() const { return serial; }
  unsigned getLanes() const { return lanes; }
  std::optional<unsigned> getStaticSize() const { return staticSize; }
  /// Whether each group of the block is known to be in the team.
  bool isWholeBlock() const { return wholeBlock; }

  /// For code outside the region, where a query would have another answer.
  void setSize(Value value) { size = value; }
  Value getSize(Emitter &emit) const;
  Value getThreadNum(Emitter &emit) const;
  void barrier(Emitter &emit) const;
  void onFirstThread(Emitter &emit, function_ref<void()> body) const;

private:
  bool serial = false, wholeBlock = false;
  unsigned lanes = 1;
  std::optional<unsigned> staticSize;
  Value size;
};

/// The index of the CUDA thread in its block. It belongs in a simd region.
Value getBlockLane(Emitter &emit, unsigned lanes);

/// Runs `body` in a simd region, unless groups have one lane anyway.
void onEachLane(Emitter &emit, unsigned lanes, function_ref<void()> body);

/// An atomic load or store of an integer, for the threads of a block or of the
/// whole device.
enum class SyncScope { Block, Device };
StringRef getSyncScopeName(SyncScope scope);
void storeRelease(Emitter &emit, Value value, Value address, SyncScope scope);
/// Spins until `address` holds `expected`, and acquires.
void waitFor(Emitter &emit, Value address, Value expected, SyncScope scope);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_TEAM_H
