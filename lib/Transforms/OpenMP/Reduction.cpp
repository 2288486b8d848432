// One item of a reduction clause.

#include "omp-simt/Transforms/OpenMP/Reduction.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/IR/IRMapping.h"
#include "omp-simt/Analysis/MemoryAccess.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// Larger values would take more registers than shuffling them is worth.
static constexpr uint64_t kMaxScalarBytes = 256;

// Fields of a Fortran descriptor, as in ISO_Fortran_binding.h.
static constexpr int32_t kBaseField = 0, kDimensionsField = 7;
static constexpr int32_t kExtentField = 1, kStrideField = 2;

SmallVector<Reduction, 1> Reduction::collect(Operation *construct,
                                             ModuleContext &context) {
  auto recipes = construct->getAttrOfType<ArrayAttr>("reduction_syms");
  if (!recipes)
    return {};
  auto byReference =
      construct->getAttrOfType<DenseBoolArrayAttr>("reduction_byref");
  auto variables = cast<omp::BlockArgOpenMPOpInterface>(construct);
  SmallVector<Reduction, 1> reductions(recipes.size());
  for (auto [index, reduction] : llvm::enumerate(reductions)) {
    reduction.recipe =
        context.symbols.lookupNearestSymbolFrom<omp::DeclareReductionOp>(
            construct, cast<SymbolRefAttr>(recipes[index]));
    reduction.original = variables.getReductionVars()[index];
    reduction.argument = variables.getReductionBlockArgs()[index];
    reduction.byReference = byReference && byReference[index];
    reduction.classify(context.layout);
  }
  return reductions;
}

static bool holdsPointer(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::any_of(record.getBody(), holdsPointer);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return holdsPointer(array.getElementType());
  return isa<LLVM::LLVMPointerType>(type);
}

/// The type of the one object that the `alloc` region makes, if it is that
/// simple.
static Type getAllocatedType(omp::DeclareReductionOp recipe) {
  if (recipe.getAllocRegion().empty())
    return nullptr;
  Operation *yield = recipe.getAllocRegion().front().getTerminator();
  auto variable = yield->getOperand(0).getDefiningOp<LLVM::AllocaOp>();
  return variable && getConstant(variable.getArraySize()) == 1
             ? variable.getElemType()
             : nullptr;
}

void Reduction::classify(const DataLayout &layout) {
  Type type = byReference ? getAllocatedType(recipe) : recipe.getType();
  if (!type)
    return;
  if (byReference && holdsPointer(type)) {
    if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
        record && classifyArray(record))
      shape = Shape::Array;
  } else if (layout.getTypeSize(type) <= kMaxScalarBytes) {
    shape = Shape::Scalar;
    elementType = type;
    staticCount = 1;
  }
}

/// Flang's recipes for the intrinsic operators loop over two descriptors, and
/// make one store per element.
bool Reduction::classifyArray(LLVM::LLVMStructType type) {
  if (!recipe.getSymName().contains("_byref_box_") ||
      type.getBody().size() < kDimensionsField)
    return false;
  SmallVector<LLVM::StoreOp> stores;
  for (auto store : recipe.getReductionRegion().getOps<LLVM::StoreOp>())
    if (!getBaseAddress(store.getAddr()).getDefiningOp<LLVM::AllocaOp>())
      stores.push_back(store);
  if (stores.size() != 1 || containsOp<LLVM::CallOp>(recipe))
    return false;

  combinedElement = stores.front().getValue();
  llvm::SetVector<Operation *> slice;
  BackwardSliceOptions options(
      [](Operation *op) { return isMemoryEffectFree(op); });
  options.inclusive = options.omitBlockArguments = true;
  if (!combinedElement.getDefiningOp() ||
      failed(getBackwardSlice(combinedElement, &slice, options)))
    return false;
  for (Operation *op : slice)
    for (Value operand : op->getOperands()) {
      if (slice.contains(operand.getDefiningOp()))
        continue;
      auto load = operand.getDefiningOp<LLVM::LoadOp>();
      if (!load || load.getType() != combinedElement.getType())
        return false;
      Value &side =
          load.getAddr() == stores.front().getAddr() ? lhsElement : rhsElement;
      if (side && side != operand)
        return false;
      side = operand;
    }
  if (!lhsElement || !rhsElement)
    return false;

  elementOps = slice.takeVector();
  elementType = combinedElement.getType();
  descriptorType = type;
  if (type.getBody().size() > kDimensionsField)
    if (auto dimensions =
            dyn_cast<LLVM::LLVMArrayType>(type.getBody()[kDimensionsField]))
      rank = dimensions.getNumElements();

  // The recipe's type has a level of array for each constant extent.
  uint64_t count = 1;
  int32_t known = 0;
  Type part = recipe.getByrefElementType().value_or(Type());
  for (; auto array = dyn_cast_if_present<LLVM::LLVMArrayType>(part); ++known) {
    count *= array.getNumElements();
    part = array.getElementType();
  }
  if (known == rank)
    staticCount = count;
  return true;
}

Value Reduction::createCopy(Emitter &emit) const {
  Region &initializer = recipe.getInitializerRegion();
  if (!byReference) {
    Type type = recipe.getType();
    Value copy = emit.variable(type);
    Value mold = initializer.getArgument(0).use_empty()
                     ? emit.make<LLVM::PoisonOp>(type)
                     : emit.load(type, original);
    emit.store(emit.cloneRegion(initializer, {mold, copy}).front(), copy);
    return copy;
  }
  Values arguments{original};
  if (!recipe.getAllocRegion().empty())
    arguments.append(emit.cloneRegion(recipe.getAllocRegion(), original));
  return emit.cloneRegion(initializer, arguments).front();
}

Value Reduction::createCopy(Emitter &emit,
                            function_ref<void(Value, Value)> fill) const {
  Region initializer;
  IRMapping mapping;
  recipe.getInitializerRegion().cloneInto(&initializer, mapping);
  auto stores = llvm::filter_to_vector(
      initializer.getOps<LLVM::StoreOp>(), [](LLVM::StoreOp store) {
        return !getBaseAddress(store.getAddr()).getDefiningOp<LLVM::AllocaOp>();
      });
  auto initial = stores.size() == 1
                     ? stores[0].getValue().getDefiningOp<LLVM::ConstantOp>()
                     : nullptr;
  if (!initial || initial.getType() != elementType)
    return createCopy(emit);
  stores[0].erase();
  Value value = emit.clone(*initial)->getResult(0);
  Value descriptor =
      emit.cloneRegion(recipe.getAllocRegion(), original).front();
  Value copy = emit.moveRegion(initializer, {original, descriptor}).front();
  fill(copy, value);
  return copy;
}

std::optional<LLVM::AtomicBinOp> mlir::omp_simt::getAtomicKind(Operation *op) {
  using Kind = LLVM::AtomicBinOp;
  if (op->getNumResults() != 1 || !(op->getResult(0).getType().isInteger(32) ||
                                    op->getResult(0).getType().isInteger(64)))
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, std::optional<Kind>>(op)
      .Case([](LLVM::AddOp) { return Kind::add; })
      .Case([](LLVM::AndOp) { return Kind::_and; })
      .Case([](LLVM::OrOp) { return Kind::_or; })
      .Case([](LLVM::XOrOp) { return Kind::_xor; })
      .Case([](LLVM::SMinOp) { return Kind::min; })
      .Case([](LLVM::SMaxOp) { return Kind::max; })
      .Default([](Operation *) { return std::nullopt; });
}

std::optional<LLVM::AtomicBinOp> Reduction::getAtomicKind() const {
  if (shape != Shape::Array || elementOps.size() != 1)
    return std::nullopt;
  return mlir::omp_simt::getAtomicKind(elementOps.front());
}

void Reduction::release(Emitter &emit, Value copy) const {
  if (!recipe.getCleanupRegion().empty())
    emit.cloneRegion(recipe.getCleanupRegion(),
                     byReference ? copy : emit.load(recipe.getType(), copy));
}

void Reduction::combineInto(Emitter &emit, Value variable, Value copy) const {
  if (byReference)
    emit.cloneRegion(recipe.getReductionRegion(), {variable, copy});
  else
    accumulate(emit, variable, emit.load(recipe.getType(), copy));
}

void Reduction::accumulate(Emitter &emit, Value address, Value value) const {
  Value old = emit.load(value.getType(), address);
  emit.store(combine(emit, old, value), address);
}

Value Reduction::combine(Emitter &emit, Value lhs, Value rhs) const {
  Value result;
  if (shape == Shape::Array) {
    IRMapping mapping;
    mapping.map(lhsElement, lhs);
    mapping.map(rhsElement, rhs);
    for (Operation *op : elementOps)
      emit.clone(*op, mapping);
    result = mapping.lookup(combinedElement);
  } else if (byReference) {
    Value left = emit.variable(elementType), right = emit.variable(elementType);
    emit.store(lhs, left);
    emit.store(rhs, right);
    combineInto(emit, left, right);
    result = emit.load(elementType, left);
  } else {
    result = emit.cloneRegion(recipe.getReductionRegion(), {lhs, rhs}).front();
  }
  // Fused with the product that made one operand, the two lanes of a butterfly
  // would round differently.
  if (auto last = result.getDefiningOp<LLVM::FastmathFlagsInterface>();
      last && result != lhs && result != rhs)
    last->setAttr(last.getFastmathAttrName(),
                  LLVM::FastmathFlagsAttr::get(emit.getContext(), {}));
  return result;
}

bool Reduction::isCommutative() const {
  if (byReference || !recipe.getReductionRegion().hasOneBlock())
    return false;
  Block &body = recipe.getReductionRegion().front();
  Operation *op = body.getTerminator()->getOperand(0).getDefiningOp();
  return isa_and_present<LLVM::AddOp, LLVM::MulOp, LLVM::AndOp, LLVM::OrOp,
                         LLVM::XOrOp, LLVM::SMinOp, LLVM::SMaxOp, LLVM::UMinOp,
                         LLVM::UMaxOp, LLVM::FAddOp, LLVM::FMulOp,
                         LLVM::MinNumOp, LLVM::MaxNumOp, LLVM::MinimumOp,
                         LLVM::MaximumOp>(op) &&
         llvm::is_contained(op->getOperands(), body.getArgument(0)) &&
         llvm::is_contained(op->getOperands(), body.getArgument(1));
}

Value Reduction::loadDimension(Emitter &emit, Value variable, int32_t dimension,
                               int32_t field) const {
  return emit.load(
      emit.getI64Type(),
      emit.make<LLVM::GEPOp>(
          variable.getType(), descriptorType, variable,
          ArrayRef<LLVM::GEPArg>{0, kDimensionsField, dimension, field}));
}

Value Reduction::getCount(Emitter &emit, Value variable) const {
  Value count = emit.i64(staticCount.value_or(1));
  for (int32_t dimension = 0; !staticCount && dimension < rank; ++dimension)
    count =
        emit.mul(count, loadDimension(emit, variable, dimension, kExtentField));
  return count;
}

Value Reduction::getElementAddress(Emitter &emit, Value variable,
                                   Value index) const {
  if (shape == Shape::Scalar)
    return variable;
  Value address = emit.load(
      emit.getPointerType(),
      emit.make<LLVM::GEPOp>(variable.getType(), descriptorType, variable,
                             ArrayRef<LLVM::GEPArg>{0, kBaseField}));
  for (int32_t dimension = 0; dimension < rank; ++dimension) {
    Value subscript = index;
    if (dimension + 1 < rank) {
      Value extent = loadDimension(emit, variable, dimension, kExtentField);
      subscript = emit.urem(index, extent);
      index = emit.udiv(index, extent);
    }
    Value stride = loadDimension(emit, variable, dimension, kStrideField);
    address = emit.byteAddress(address, emit.mul(subscript, stride));
  }
  return address;
}

SmallVector<ReductionCopy>
mlir::omp_simt::privatizeReductions(Emitter &emit, Operation *construct,
                                    ModuleContext &context) {
  SmallVector<ReductionCopy> copies;
  for (const Reduction &reduction : Reduction::collect(construct, context)) {
    copies.push_back({reduction, reduction.createCopy(emit)});
    reduction.bind(copies.back().copy);
  }
  return copies;
}

void mlir::omp_simt::reduceInPlace(Operation *construct) {
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(construct);
  auto replace = [](ArrayRef<BlockArgument> arguments, ValueRange variables) {
    for (auto [argument, variable] : llvm::zip_equal(arguments, variables))
      BlockArgument(argument).replaceAllUsesWith(variable);
  };
  replace(clauses.getReductionBlockArgs(), clauses.getReductionVars());
  replace(clauses.getInReductionBlockArgs(), clauses.getInReductionVars());
  replace(clauses.getTaskReductionBlockArgs(), clauses.getTaskReductionVars());
}
