// Splits small aggregate variables into scalars.

#include "Transforms/SplitAggregates.h"

#include "Support/Copies.h"
#include "Support/Emitter.h"
#include "omp-simt/Dialect/SimtAttributes.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

struct Scalar {
  int64_t offset, size;
  Type type;
  SmallVector<int64_t, 3> path;
};
using Scalars = SmallVector<Scalar, 0>;

} // namespace

static void flatten(Scalar part, const DataLayout &layout, Scalars &scalars) {
  auto descend = [&](int64_t index, Type type, int64_t offset) {
    Scalar member{part.offset + offset, 0, type, part.path};
    member.path.push_back(index);
    flatten(member, layout, scalars);
  };
  if (auto record = dyn_cast<LLVM::LLVMStructType>(part.type)) {
    for (auto [index, type, offset] :
         llvm::enumerate(record.getBody(), getMemberOffsets(record, layout)))
      descend(index, type, offset);
  } else if (auto array = dyn_cast<LLVM::LLVMArrayType>(part.type)) {
    int64_t stride = getAllocationSize(array.getElementType(), layout);
    for (int64_t index :
         llvm::seq<int64_t>(stride ? array.getNumElements() : 0))
      descend(index, array.getElementType(), index * stride);
  } else {
    part.size = layout.getTypeSize(part.type);
    scalars.push_back(part);
  }
}

static Scalars flatten(Type type, int64_t offset, const DataLayout &layout) {
  Scalars scalars;
  flatten({offset, 0, type, {}}, layout, scalars);
  return scalars;
}

void mlir::omp_simt::eraseAddress(Operation *pointer) {
  while (!pointer->use_empty())
    eraseAddress(*pointer->user_begin());
  pointer->erase();
}

namespace {

class Splitter {
public:
  Splitter(LLVM::AllocaOp variable, const DataLayout &layout)
      : variable(variable), layout(layout),
        scalars(flatten(variable.getElemType(), 0, layout)) {}

  bool canRewrite(const PointerAccess &access) const {
    Operation *op = access.getOp();
    if (!access.offset || !access.size || *access.offset < 0 ||
        *access.offset + *access.size >
            static_cast<int64_t>(*getStaticSize(variable, layout)))
      return false;
    if (isa<LLVM::MemcpyOp>(op))
      return llvm::all_of(scalars, [&](const Scalar &scalar) {
        return covers(access, scalar) ||
               scalar.offset + scalar.size <= *access.offset ||
               scalar.offset >= *access.offset + *access.size;
      });
    return isa<LLVM::LoadOp, LLVM::StoreOp>(op) &&
           llvm::all_of(getParts(access), [&](const Scalar &part) {
             const Scalar *scalar = find(part);
             return scalar != scalars.end() && scalar->type == part.type;
           });
  }

  /// In a union, another member's bytes may pass through the padding.
  bool losesPadding(ArrayRef<PointerAccess> accesses) const {
    auto copiesPadding = [&](const PointerAccess &access, bool writes) {
      int64_t covered = 0;
      for (const Scalar &scalar : scalars)
        covered += covers(access, scalar) ? scalar.size : 0;
      return isa<LLVM::MemcpyOp>(access.getOp()) && access.writes == writes &&
             covered != *access.size;
    };
    return llvm::all_of(std::array{false, true}, [&](bool writes) {
      return llvm::any_of(accesses, [&](const PointerAccess &access) {
        return copiesPadding(access, writes);
      });
    });
  }

  void rewrite(ArrayRef<PointerAccess> accesses) {
    Emitter emit(variable);
    for (const Scalar &scalar : scalars) {
      pieces.push_back(emit.variable(scalar.type));
      pieces.back().getDefiningOp()->setDiscardableAttrs(
          variable->getDiscardableAttrDictionary());
    }
    for (const PointerAccess &access : accesses) {
      Operation *op = access.getOp();
      Emitter at(op);
      if (isa<LLVM::MemcpyOp>(op))
        rewriteCopy(at, access);
      else if (access.writes)
        rewriteStore(at, access);
      else
        rewriteLoad(at, access);
      op->erase();
    }
    eraseAddress(variable);
  }

private:
  static bool covers(const PointerAccess &access, const Scalar &scalar) {
    return scalar.offset >= *access.offset &&
           scalar.offset + scalar.size <= *access.offset + *access.size;
  }

  Scalars getParts(const PointerAccess &access) const {
    Operation *op = access.getOp();
    Value value = access.writes ? op->getOperand(0) : op->getResult(0);
    return flatten(value.getType(), *access.offset, layout);
  }

  const Scalar *find(const Scalar &part) const {
    return llvm::find_if(scalars, [&](const Scalar &scalar) {
      return scalar.offset == part.offset;
    });
  }

  Value getPiece(const Scalar &part) const {
    return pieces[find(part) - scalars.begin()];
  }

  void rewriteLoad(Emitter &emit, const PointerAccess &access) const {
    Value old = access.getOp()->getResult(0);
    Value result = emit.make<LLVM::UndefOp>(old.getType());
    for (const Scalar &part : getParts(access)) {
      Value value = emit.load(part.type, getPiece(part));
      result = part.path.empty()
                   ? value
                   : emit.make<LLVM::InsertValueOp>(result, value, part.path);
    }
    old.replaceAllUsesWith(result);
  }

  void rewriteStore(Emitter &emit, const PointerAccess &access) const {
    Value value = access.getOp()->getOperand(0);
    for (const Scalar &part : getParts(access))
      emit.store(part.path.empty() ? value
                                   : emit.createOrFold<LLVM::ExtractValueOp>(
                                         value, part.path),
                 getPiece(part));
  }

  void rewriteCopy(Emitter &emit, const PointerAccess &access) const {
    auto copy = cast<LLVM::MemcpyOp>(access.getOp());
    Value other = access.writes ? copy.getSrc() : copy.getDst();
    for (auto [scalar, piece] : llvm::zip(scalars, pieces)) {
      if (!covers(access, scalar))
        continue;
      Value address =
          emit.byteAddress(other, emit.i64(scalar.offset - *access.offset));
      auto load =
          emit.make<LLVM::LoadOp>(scalar.type, access.writes ? address : piece);
      auto store =
          emit.make<LLVM::StoreOp>(load, access.writes ? piece : address);
      std::optional<uint64_t> alignment =
          getCopyAlignment(copy, access.writes ? 1 : 0, layout);
      if (alignment)
        alignment = llvm::MinAlign(*alignment, scalar.offset - *access.offset);
      // Flang states none, but it never packs a descriptor.
      else if (!startsWithPointer())
        alignment = 1;
      if (access.writes) {
        load.setTbaaAttr(copy.getTbaaAttr());
        load.setAlignment(alignment);
      } else {
        store.setTbaaAttr(copy.getTbaaAttr());
        store.setAlignment(alignment);
      }
    }
  }

  bool startsWithPointer() const {
    return isa<LLVM::LLVMPointerType>(scalars.front().type);
  }

  LLVM::AllocaOp variable;
  const DataLayout &layout;
  Scalars scalars;
  Values pieces;
};

} // namespace

bool mlir::omp_simt::splitAggregate(LLVM::AllocaOp variable,
                                    const PointerUses &uses,
                                    const DataLayout &layout) {
  std::optional<uint64_t> size = getStaticSize(variable, layout);
  if (uses.escapes || uses.isAtomic || uses.isCompared || !size || *size == 0 ||
      *size > kMaxSplitBytes || getStaticCount(variable) != 1)
    return false;
  // A scalar is left alone unless a copy or an address hides its accesses.
  if (!isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(variable.getElemType()) &&
      llvm::all_of(variable->getUsers(),
                   llvm::IsaPred<LLVM::LoadOp, LLVM::StoreOp>))
    return false;

  Splitter splitter(variable, layout);
  DenseSet<Operation *> accessors;
  for (const PointerAccess &access : uses.accesses)
    if (!accessors.insert(access.getOp()).second ||
        !splitter.canRewrite(access))
      return false;
  if (splitter.losesPadding(uses.accesses))
    return false;
  splitter.rewrite(uses.accesses);
  return true;
}
