// The variables of `linear` clauses.

#include "omp-simt/Transforms/OpenMP/Linear.h"

#include "mlir/Transforms/RegionUtils.h"
#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

template <typename WrapperOp>
void LinearVariables::read(Emitter &emit, WrapperOp wrapper) {
  if (!wrapper)
    return;
  ArrayAttr types = wrapper.getLinearVarTypesAttr();
  for (auto [index, original, step] :
       llvm::enumerate(wrapper.getLinearVars(), wrapper.getLinearStepVars())) {
    if (llvm::is_contained(llvm::map_range(variables,
                                           [](Variable &variable) {
                                             return variable.original;
                                           }),
                           original))
      continue;
    Type type = cast<TypeAttr>(types[index]).getValue();
    variables.push_back({original, step, emit.load(type, original), {}, {}});
  }
}

LinearVariables::LinearVariables(Emitter &emit, omp::LoopNestOp loop)
    : loop(loop) {
  Operation *wrapper = loop->getParentOp();
  if (auto simd = dyn_cast<omp::SimdOp>(wrapper)) {
    read(emit, simd);
    wrapper = simd.isComposite() ? simd->getParentOp() : nullptr;
  }
  read(emit, dyn_cast_if_present<omp::WsloopOp>(wrapper));
}

void LinearVariables::privatize(Emitter &emit) {
  if (empty())
    return;
  ranLast = emit.variable(emit.getI1Type());
  emit.store(emit.boolean(false), ranLast);
  for (Variable &variable : variables) {
    variable.copy = emit.variable(variable.start.getType());
    emit.store(variable.start, variable.copy);
    replaceAllUsesInRegionWith(variable.original, variable.copy,
                               loop.getRegion());
  }
}

void LinearVariables::advance(Emitter &emit, Value logical,
                              Value lastLogical) const {
  if (empty())
    return;
  emit.store(emit.eq(logical, lastLogical), ranLast);
  for (const Variable &variable : variables) {
    bool isPointer = isa<LLVM::LLVMPointerType>(variable.start.getType());
    Type type = isPointer ? emit.getI64Type() : variable.start.getType();
    Value offset = emit.mul(emit.zextOrTrunc(logical, type),
                            emit.sextOrTrunc(variable.step, type));
    emit.store(isPointer ? emit.byteAddress(variable.start, offset)
                         : emit.add(variable.start, offset),
               variable.copy);
  }
}

void LinearVariables::collect(Emitter &emit, unsigned groupWidth) {
  if (empty())
    return;
  hasLast = emit.load(emit.getI1Type(), ranLast);
  Value lane;
  if (groupWidth > 1) {
    lane = emit.make<LastLaneOp>(hasLast, Value(), IntegerAttr());
    hasLast = emit.ne(lane, emit.i32(-1));
    lane = emit.select(hasLast, lane, emit.i32(0));
  }
  for (Variable &variable : variables) {
    variable.last = emit.load(variable.start.getType(), variable.copy);
    if (lane)
      variable.last =
          emit.make<ShuffleIdxOp>(variable.last, lane, Value(), IntegerAttr());
  }
}

void LinearVariables::finish(Emitter &emit) const {
  if (empty())
    return;
  emit.ifThen(hasLast, [&] {
    for (const Variable &variable : variables)
      emit.store(variable.last, variable.original);
  });
}
