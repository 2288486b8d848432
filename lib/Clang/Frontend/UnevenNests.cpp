// Sema's rectangle around a nest that is not rectangular loses some iterations
// and invents others. Here each loop counts up to its longest trip count.

#include "Construct.h"

using namespace omp_simt;
using marker::Role;

/// The loops of the nest whose variables are in the bounds of `each`.
SmallVector<unsigned> Construct::findParents(const PlainLoop &each) const {
  SmallVector<unsigned> parents;
  for (Expr *bound : {each.lower, each.upper})
    forEachNode(bound, [&](Stmt *node) {
      for (unsigned index : llvm::seq(loop->getLoopsNumber()))
        if (isa<DeclRefExpr>(node) && !llvm::is_contained(parents, index) &&
            getVariable(cast<Expr>(node)) ==
                getVariable(loop->counters()[index]))
          parents.push_back(index);
      return true;
    });
  return parents;
}

/// Bounds are linear, so a loop is longest at one end of its parent's range.
/// That range is known only if the parent's own bounds are fixed.
void Construct::keepBoundedLoops(SmallVectorImpl<PlainLoop> &nest,
                                 Opening &opening) {
  nest.erase(llvm::find_if(nest,
                           [&](const PlainLoop &each) {
                             SmallVector<unsigned> parents = findParents(each);
                             return parents.size() > 1 ||
                                    (parents.size() == 1 &&
                                     !findParents(nest[parents[0]]).empty());
                           }),
             nest.end());
  // Lanes in different places of the inner loops would not keep the order.
  if (nest.size() < loop->getLoopsNumber() && has(llvm::omp::OMPD_simd) &&
      !opening.isConcurrent)
    opening.safelen = 1;
}

Expr *Construct::countTrips(const PlainLoop &each) {
  QualType type = each.step->getType(), wide = context.UnsignedLongTy;
  auto subtract = [&](Expr *from, Expr *to) {
    if (each.test.isDescending)
      std::swap(from, to);
    Expr *difference = make.binary(BO_Sub, make.toInteger(to, wide),
                                   make.toInteger(from, wide));
    return make.toInteger(
        make.toInteger(difference, context.getCorrespondingUnsignedType(type)),
        wide);
  };
  Expr *span = subtract(each.lower, each.upper), *one = make.integer(1, wide);
  if (each.test.isInequality)
    return span;
  BinaryOperatorKind test = each.test.isInclusive ? BO_LE : BO_LT;
  return make.select(
      make.binary(each.test.isDescending
                      ? BinaryOperator::reverseComparisonOp(test)
                      : test,
                  each.lower, each.upper),
      make.binary(BO_Add, one,
                  make.binary(BO_Div,
                              each.test.isInclusive
                                  ? span
                                  : make.binary(BO_Sub, span, one),
                              subtract(make.integer(0, type), each.step))),
      make.integer(0, wide));
}

/// Gives loop `level` of `nest` the value of its iteration `number`.
Stmt *Construct::setCounter(ArrayRef<PlainLoop> nest, unsigned level,
                            Expr *number) {
  QualType wide = context.UnsignedLongTy;
  Expr *counter = loop->counters()[level];
  QualType type = counter->getType().getUnqualifiedType();
  Expr *value = make.binary(
      BO_Add, make.toInteger(nest[level].lower, wide),
      make.binary(BO_Mul, number, make.toInteger(nest[level].step, wide)));
  return make.binary(BO_Assign, counter,
                     type->isPointerType()
                         ? make.cast(value, type, CK_IntegralToPointer)
                         : make.toInteger(value, type));
}

Construct::Numbering Construct::countUnevenly(ArrayRef<PlainLoop> nest,
                                              Opening &opening, Stmts &setup,
                                              Stmts &body) {
  QualType wide = context.UnsignedLongTy;
  Expr *zero = make.integer(0, wide), *position = zero;
  Exprs counts, conditions;
  for (auto [level, each] : llvm::enumerate(nest)) {
    Expr *trips = countTrips(each), *count = trips;
    Expr *number = make.toInteger(
        make.mark(marker::Induction{unsigned(level)}, {}, context.LongTy),
        wide);
    for (unsigned parent : findParents(each)) {
      setup.push_back(setCounter(nest, parent, zero));
      Expr *first = make.save(trips, setup);
      setup.push_back(setCounter(
          nest, parent,
          make.binary(BO_Sub, counts[parent], make.integer(1, wide))));
      Expr *last = make.save(trips, setup);
      count = make.select(make.binary(BO_LT, first, last), last, first);
      conditions.push_back(make.binary(BO_LT, number, trips));
    }
    counts.push_back(make.save(count, setup));
    opening.loops.emplace_back();
    opening.add(Role::Lower, make.size(0));
    opening.add(Role::Upper, make.toInteger(counts.back(), context.LongTy));
    opening.add(Role::Step, make.size(1));
    body.push_back(setCounter(nest, level, number));
    position = make.binary(BO_Add, number,
                           make.binary(BO_Mul, position, counts.back()));
  }
  return {make.toInteger(position, context.LongTy), conditions};
}
