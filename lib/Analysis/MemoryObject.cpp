// The memory that an access may reach, and whether two such parts overlap.

#include "Analysis/MemoryObject.h"

#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtFacts.h"

using namespace mlir;
using namespace mlir::omp_simt;

using Kind = MemoryObject::Kind;

static constexpr unsigned kMaxDepth = 4;

static Attribute getParameterAttr(Value value, StringRef name) {
  auto parameter = cast<BlockArgument>(value);
  return cast<LLVM::LLVMFuncOp>(parameter.getOwner()->getParentOp())
      .getArgAttr(parameter.getArgNumber(), name);
}

static Kind getKind(Attribute attribute, unsigned depth) {
  MemoryFacts facts = MemoryFacts::of(attribute).value_or(MemoryFacts());
  return depth < facts.exclusive  ? Kind::Exclusive
         : depth < facts.distinct ? Kind::Distinct
                                  : Kind::Plain;
}

MemoryObject MemoryObject::of(Value parameter, unsigned depth) {
  bool isRestricted =
      depth == 0 &&
      getParameterAttr(parameter, LLVM::LLVMDialect::getNoAliasAttrName());
  return {isRestricted
              ? Kind::Exclusive
              : getKind(getParameterAttr(parameter, kMemoryAttr), depth),
          parameter, nullptr, depth};
}

MemoryObject MemoryObject::of(LLVM::GlobalOp global, unsigned depth) {
  Kind kind = getKind(global->getAttr(kMemoryAttr), depth);
  if (depth == 0)
    kind = std::max(kind, Kind::Distinct);
  return {kind, nullptr, global, depth};
}

bool MemoryObject::isConstant() const {
  return global && depth == 0 && LLVM::GlobalOp(global).getConstant();
}

const void *MemoryObject::getRoot() const {
  return global ? global.getAsOpaquePointer() : value.getAsOpaquePointer();
}

Attribute MemoryObject::getFacts() const {
  if (global)
    return global->getAttr(kMemoryAttr);
  return isKnown() && !isLocal() ? getParameterAttr(value, kMemoryAttr)
                                 : nullptr;
}

MemRefType MemoryObject::getMemRefType() const {
  if (global || !isKnown() || isLocal() || depth != 0)
    return nullptr;
  auto type = cast_if_present<TypeAttr>(getParameterAttr(value, kMemRefAttr));
  return type ? cast<MemRefType>(type.getValue()) : nullptr;
}

MemoryObject MemoryObject::getPointee() const {
  if (!isKnown() || isLocal() || depth == kMaxDepth)
    return {};
  return global ? of(global, depth + 1) : of(value, depth + 1);
}

bool MemoryObject::mayOverlap(const MemoryObject &other) const {
  if (*this == other)
    return true;
  return std::max(kind, other.kind) < Kind::Exclusive &&
         std::min(kind, other.kind) == Kind::Plain;
}

LLVM::TBAATagAttr mlir::omp_simt::getTypeTag(Operation *op) {
  auto tagged = dyn_cast<LLVM::AliasAnalysisOpInterface>(op);
  ArrayAttr tags = tagged ? tagged.getTBAATagsOrNull() : nullptr;
  return tags && tags.size() == 1 ? cast<LLVM::TBAATagAttr>(tags[0]) : nullptr;
}

/// The types from the one that `tag` accesses up to the root.
static SmallVector<Attribute> getAncestors(LLVM::TBAATagAttr tag) {
  if (!tag)
    return {};
  SmallVector<Attribute> path{tag.getAccessType()};
  while (auto type = dyn_cast<LLVM::TBAATypeDescriptorAttr>(path.back())) {
    if (type.getMembers().size() != 1)
      return {};
    path.push_back(type.getMembers().front().getTypeDesc());
  }
  return path;
}

bool mlir::omp_simt::haveDisjointTypes(LLVM::TBAATagAttr lhs,
                                       LLVM::TBAATagAttr rhs) {
  if (lhs == rhs)
    return false;
  SmallVector<Attribute> left = getAncestors(lhs), right = getAncestors(rhs);
  return !left.empty() && !right.empty() && left.back() == right.back() &&
         !llvm::is_contained(left, right.front()) &&
         !llvm::is_contained(right, left.front());
}

bool mlir::omp_simt::isEffectiveType(LLVM::TBAATagAttr tag) {
  SmallVector<Attribute> path = getAncestors(tag);
  if (path.empty())
    return false;
  StringAttr name = cast<LLVM::TBAARootAttr>(path.back()).getId();
  return name && name.strref().starts_with(kEffectiveTypesRoot);
}
