// Which write a read of a local variable sees.

#ifndef OMP_SIMT_LIB_ANALYSIS_LASTWRITES_H
#define OMP_SIMT_LIB_ANALYSIS_LASTWRITES_H

#include "Analysis/Aliases.h"
#include "mlir/IR/Dominance.h"

#include <map>

namespace mlir::omp_simt {

/// Knows the writes in the regions of one op, its scope.
class LastWrites {
public:
  LastWrites(Operation *scope, const Aliases &aliases);

  bool isWritten(const AccessedMemory &memory) const;
  /// If not, a read gives what it would before the scope. It may then run
  /// earlier, but later only if the memory is not written.
  bool maySeeWrite(const AccessedMemory &read) const;

  /// A state of some bytes: two reads in one block that find the same state
  /// give the same value.
  struct State {
    /// The op that wrote them last, on all paths.
    Operation *write = nullptr;
    /// Or else a block at whose start several states meet.
    Block *merge = nullptr;

    /// Nothing in the scope has written them.
    bool isInitial() const { return !write && !merge; }
    bool operator==(const State &) const = default;
  };
  /// For `bytes` at a known offset in a local variable, just before `op`.
  State find(Operation *op, const Pointee &address, int64_t bytes);

  /// Whether each run of `region` has written those bytes before `op`.
  bool isSetBefore(Operation *op, const Pointee &address, int64_t bytes,
                   Region &region);

private:
  struct Write {
    Operation *op;
    /// Empty if the bytes are not known.
    std::optional<int64_t> offset, bytes;
  };
  struct Variable {
    /// In order, the ops of each block that write it or hold such a write.
    DenseMap<Block *, SmallVector<Operation *, 1>> writes;
    /// Those that are sure to write all of it.
    DenseSet<Operation *> complete;
    DenseMap<Block *, State> atEntry;
  };

  bool isWrittenAsLocal(const MemoryObject &object) const;
  Variable &getVariable(const Pointee &address, int64_t bytes);
  State findAtEntry(Variable &variable, Block *block);
  State findBefore(Variable &variable, Operation *op);

  Operation *scope;
  const Aliases &aliases;
  DenseMap<Value, SmallVector<Write, 1>> localWrites;
  SmallVector<Operation *> unknownWrites;
  SmallVector<AccessedMemory> otherWrites;
  std::map<std::tuple<const void *, int64_t, int64_t>, Variable> variables;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_ANALYSIS_LASTWRITES_H
