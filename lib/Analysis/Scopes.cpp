// Which teams, parallel and simd regions each op of a function runs in.

#include "omp-simt/Analysis/Scopes.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

using Kind = Scope::Kind;

bool Scope::contains(const Scope *other) const {
  while (other && other != this)
    other = other->parent;
  return other != nullptr;
}

template <typename Teams, typename Parallel, typename Simd>
static std::optional<Kind> getKind(Operation *op) {
  if (isa<Teams>(op))
    return Kind::Teams;
  if (isa<Parallel>(op))
    return Kind::Parallel;
  if (isa<Simd>(op))
    return Kind::Simd;
  return std::nullopt;
}

const Scope *Scopes::open(Kind kind, Operation *start, const Scope *parent) {
  Level level = parent->level;
  if (kind == Kind::Parallel)
    level = std::max(level, Level::Thread);
  else if (kind != Kind::Teams)
    level = Level::Lane;
  return &scopes.emplace_back(Scope{kind, level, start, parent});
}

FailureOr<const Scope *> Scopes::visit(Operation *op, const Scope *current,
                                       const Scope *outer) {
  if (auto kind = getKind<TeamsExitOp, ParallelExitOp, SimdExitOp>(op)) {
    if (current == outer || current->kind != *kind)
      return op->emitOpError("leaves a region that was not entered");
    delimited[op] = current;
    return enclosing[op] = current->parent;
  }
  enclosing[op] = current;
  if (auto kind = getKind<TeamsEnterOp, ParallelEnterOp, SimdEnterOp>(op))
    return delimited[op] = open(*kind, op, current);

  const Scope *inner = current;
  if (auto kind = getKind<omp::TeamsOp, omp::ParallelOp, omp::SimdOp>(op))
    inner = open(*kind, op, current);
  else if (isa<OnceOp>(op))
    inner = open(Kind::Once, op, current);
  for (Region &region : op->getRegions())
    if (failed(visit(region, inner)))
      return failure();
  return current;
}

LogicalResult Scopes::visit(Region &region, const Scope *outer) {
  if (region.empty())
    return success();
  DenseMap<Block *, const Scope *> atEntry{{&region.front(), outer}};
  SmallVector<Block *> worklist{&region.front()};
  while (!worklist.empty()) {
    Block *block = worklist.pop_back_val();
    const Scope *current = atEntry[block];
    for (Operation &op : *block) {
      FailureOr<const Scope *> next = visit(&op, current, outer);
      if (failed(next))
        return failure();
      current = *next;
    }
    if (block->empty())
      continue;
    Operation &last = block->back();
    if (current != outer && last.getNumSuccessors() == 0 &&
        !isa<LLVM::UnreachableOp>(last))
      return current->start->emitOpError("is not left on every path");
    for (Block *successor : last.getSuccessors()) {
      auto [known, isNew] = atEntry.try_emplace(successor, current);
      if (isNew)
        worklist.push_back(successor);
      else if (known->second != current)
        return last.emitOpError("branches into or out of a marked region");
    }
  }
  return success();
}

FailureOr<Scopes> Scopes::compute(Function function) {
  Scopes result;
  result.width = getGroupWidth(function).value_or(kWarpSize);
  const Scope *body = &result.scopes.emplace_back(
      Scope{Kind::Function, getEntryLevel(function).value_or(Level::Thread),
            function, nullptr});
  if (failed(result.visit(function.getBody(), body)))
    return failure();
  return result;
}

const Scope *Scopes::getScope(Operation *op) const {
  // Unreachable code has no scope of its own.
  const Scope *scope = enclosing.lookup(op);
  return scope ? scope : &scopes.front();
}
