// Reads, writes and verifies the dialect's discardable attributes.

#include "omp-simt/Dialect/SimtAttributes.h"

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Dialect/SimtSignature.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

struct LaunchField {
  StringLiteral name;
  uint32_t LaunchInfo::*member;
};

constexpr LaunchField kLaunchFields[] = {
    {"flags", &LaunchInfo::flags},
    {"block_size", &LaunchInfo::blockSize},
    {"max_block_size", &LaunchInfo::maxBlockSize},
    {"max_grid_size", &LaunchInfo::maxGridSize},
    {"num_teams", &LaunchInfo::numTeams},
    {"iterations_per_team", &LaunchInfo::iterationsPerTeam},
    {"iterations_per_thread", &LaunchInfo::iterationsPerThread},
    {"reduction_bytes", &LaunchInfo::reductionBytes},
    {"static_stack_bytes", &LaunchInfo::staticStackBytes}};

constexpr int64_t kConventionVersion = 1;

} // namespace

static StringRef getConventionName(Convention convention) {
  return convention == Convention::Stack ? "stack" : "uniform";
}

StringRef mlir::omp_simt::stringifyStage(Stage stage) {
  constexpr StringLiteral names[] = {"source", "llvm",    "structured", "flat",
                                     "placed", "uniform", "nvvm"};
  return names[static_cast<int>(stage)];
}

static std::optional<Stage> symbolizeStage(Attribute attr) {
  auto name = dyn_cast_if_present<StringAttr>(attr);
  for (int stage = 0; name && stage <= static_cast<int>(Stage::NVVM); ++stage)
    if (name == stringifyStage(static_cast<Stage>(stage)))
      return static_cast<Stage>(stage);
  return std::nullopt;
}

Stage mlir::omp_simt::getRecordedStage(ModuleOp module) {
  Stage implied = hasConvention(module, Convention::Uniform) ? Stage::Uniform
                  : hasConvention(module, Convention::Stack) ? Stage::Placed
                                                             : Stage::Source;
  return std::max(
      implied, symbolizeStage(module->getAttr(kStageAttr)).value_or(implied));
}

StringRef mlir::omp_simt::stringifyLevel(Level level) {
  constexpr StringLiteral names[] = {"team", "thread", "lane"};
  return names[static_cast<int>(level)];
}

std::optional<Level> mlir::omp_simt::symbolizeLevel(StringRef name) {
  for (Level level : {Level::Team, Level::Thread, Level::Lane})
    if (stringifyLevel(level) == name)
      return level;
  return std::nullopt;
}

std::optional<Level> mlir::omp_simt::getEntryLevel(Operation *function) {
  auto name = function->getAttrOfType<StringAttr>(kLevelAttr);
  return name ? symbolizeLevel(name) : std::nullopt;
}

bool mlir::omp_simt::isValidGroupWidth(int64_t width) {
  return width >= 1 && width <= kWarpSize && llvm::isPowerOf2_64(width);
}

std::optional<unsigned> mlir::omp_simt::getGroupWidth(Operation *op) {
  if (isa<GroupOpInterface>(op))
    if (auto width = op->getAttrOfType<IntegerAttr>("width"))
      return width.getInt();
  while (op && !isa<FunctionOpInterface>(op))
    op = op->getParentOp();
  if (auto width = op ? op->getAttrOfType<IntegerAttr>(kLanesAttr) : nullptr)
    return width.getInt();
  return std::nullopt;
}

LaunchInfo mlir::omp_simt::getLaunchInfo(Operation *kernel) {
  LaunchInfo info;
  info.lanes = getGroupWidth(kernel).value_or(1);
  if (auto fields = kernel->getAttrOfType<DictionaryAttr>(kLaunchAttr))
    for (const LaunchField &field : kLaunchFields)
      if (auto value = fields.getAs<IntegerAttr>(field.name))
        info.*field.member = value.getInt();
  return info;
}

void mlir::omp_simt::setLaunchInfo(Operation *kernel, const LaunchInfo &info) {
  Builder builder(kernel->getContext());
  NamedAttrList fields;
  for (const LaunchField &field : kLaunchFields)
    if (info.*field.member)
      fields.set(field.name, builder.getI64IntegerAttr(info.*field.member));
  kernel->setAttr(kLaunchAttr, fields.getDictionary(kernel->getContext()));
}

void mlir::omp_simt::updateLaunchInfo(Operation *kernel,
                                      function_ref<void(LaunchInfo &)> update) {
  LaunchInfo info = getLaunchInfo(kernel);
  update(info);
  setLaunchInfo(kernel, info);
}

bool mlir::omp_simt::hasConvention(ModuleOp module, Convention convention) {
  auto conventions = module->getAttrOfType<DictionaryAttr>(kConventionsAttr);
  return conventions && conventions.contains(getConventionName(convention));
}

void mlir::omp_simt::setConvention(ModuleOp module, Convention convention) {
  NamedAttrList conventions(
      module->getAttrOfType<DictionaryAttr>(kConventionsAttr));
  conventions.set(getConventionName(convention),
                  Builder(module).getI64IntegerAttr(kConventionVersion));
  module->setAttr(kConventionsAttr,
                  conventions.getDictionary(module.getContext()));
}

static std::optional<int64_t> getSignlessInteger(Attribute attr) {
  auto integer = dyn_cast<IntegerAttr>(attr);
  if (!integer || !integer.getType().isSignlessInteger())
    return std::nullopt;
  return integer.getValue().trySExtValue();
}

static LogicalResult verifyLaunch(Operation *op, Attribute attr) {
  auto fields = dyn_cast<DictionaryAttr>(attr);
  if (!fields)
    return op->emitError() << "expected '" << kLaunchAttr
                           << "' to be a dictionary, but got " << attr;
  for (NamedAttribute field : fields) {
    bool isKnown = llvm::any_of(kLaunchFields, [&](const LaunchField &known) {
      return field.getName() == known.name;
    });
    if (!isKnown)
      return op->emitError() << "unknown launch field " << field.getName();
    if (!llvm::isUInt<32>(getSignlessInteger(field.getValue()).value_or(-1)))
      return op->emitError()
             << "expected launch field " << field.getName()
             << " to fit 32 unsigned bits, but got " << field.getValue();
  }
  return success();
}

static LogicalResult verifyConventions(Operation *op, Attribute attr) {
  auto conventions = dyn_cast<DictionaryAttr>(attr);
  if (!conventions || !isa<ModuleOp>(op))
    return op->emitError() << "expected '" << kConventionsAttr
                           << "' to be a dictionary on a module";
  for (NamedAttribute convention : conventions) {
    StringRef name = convention.getName();
    if (name != getConventionName(Convention::Stack) &&
        name != getConventionName(Convention::Uniform))
      return op->emitError() << "unknown convention '" << name << "'";
    if (getSignlessInteger(convention.getValue()) != kConventionVersion)
      return op->emitError()
             << "module was lowered for version " << convention.getValue()
             << " of the " << name << " convention, but this compiler uses "
             << kConventionVersion << "; compile it again from its source";
  }
  return success();
}

static LogicalResult verifyKernel(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function || function.isExternal())
    return op->emitError() << "expected '" << kKernelAttr
                           << "' on a function with a body";
  if (function.getNumResults() != 0)
    return op->emitError() << "expected a kernel to return nothing, but it "
                              "returns "
                           << function.getResultTypes();
  return success();
}

static constexpr StringLiteral kMemoryForm =
    "the levels that are 'exclusive' or 'distinct', and all or none of an "
    "array's 'data', 'element_bytes', 'extents' and 'strides', on a pointer "
    "parameter, a global or a map";

static bool namesOriginal(Operation *version, Attribute name) {
  auto symbol = dyn_cast<FlatSymbolRefAttr>(name);
  auto function = dyn_cast<LLVM::LLVMFuncOp>(version);
  if (!symbol || !function)
    return false;
  // A kernel follows its versions closely, and a look-up would be slow.
  LLVM::LLVMFuncOp original;
  for (Operation *next = version->getNextNode(); next && !original;
       next = next->getNextNode())
    if (isKernel(next) && !isVersion(next))
      original = dyn_cast<LLVM::LLVMFuncOp>(next);
  return original && original.getSymName() == symbol.getValue() &&
         original.getFunctionType() == function.getFunctionType();
}

static bool isSignature(Operation *function, Attribute value) {
  auto type = dyn_cast<TypeAttr>(value);
  auto signature = type ? dyn_cast<FunctionType>(type.getValue()) : nullptr;
  return signature && llvm::sum_of(llvm::map_range(signature.getInputs(),
                                                   countExpandedParameters)) <=
                          cast<FunctionOpInterface>(function).getNumArguments();
}

/// Checks the value of an attribute, and the op that it is on.
static LogicalResult verifyPlainAttribute(Operation *op, StringRef name,
                                          Attribute value) {
  bool isUnit = isa<UnitAttr>(value), isText = isa<StringAttr>(value);
  bool isFunction = isa<FunctionOpInterface>(op);
  StringRef opName = op->getName().getStringRef();
  bool isGlobal = isa<LLVM::GlobalOp>(op) || opName == "memref.global";
  using Rule = std::pair<bool, StringRef>;
  auto [isValid, expected] =
      llvm::StringSwitch<Rule>(name)
          .Cases({kManagedLaunchAttr, kTakesThreadLimitAttr},
                 {isUnit && isFunction, "a unit attribute on a function"})
          .Case(kPrivatePrologueAttr,
                {isUnit && (isFunction || opName == "omp.target"),
                 "a unit attribute on a kernel or an 'omp.target'"})
          .Cases({kTeamSharedAttr, kHostVariableAttr},
                 {isUnit && isGlobal, "a unit attribute on a global"})
          .Case(kSerialAttr,
                {isUnit && (isFunction || opName.starts_with("omp.")),
                 "a unit attribute on a function or an OpenMP construct"})
          .Case(kOneLaneAttr,
                {isText && (isa<ForOp>(op) || opName == "omp.simd"),
                 "a reason on an 'omp_simt.for' or 'omp.simd'"})
          .Case(kNameAttr, {isText, "a string"})
          .Case(kSignatureAttr,
                {name == kSignatureAttr && isFunction && isSignature(op, value),
                 "a function type whose expansion starts the parameters"})
          .Case(kFreshAttr, {isUnit && isa<LLVM::AllocaOp, StackAllocOp>(op),
                             "a unit attribute on an allocation"})
          .Case(kPerLaneAttr, {isUnit && isa<LLVM::AllocaOp>(op),
                               "a unit attribute on an 'llvm.alloca'"})
          .Case(kInitialAttr,
                {isUnit && isa<LLVM::LoadOp>(op), "a unit attribute on a load"})
          .Case(kVersionOfAttr,
                {name == kVersionOfAttr && isKernel(op) &&
                     namesOriginal(op, value),
                 "the next kernel that is no version, of the same type"})
          .Case(kDisjointAttr,
                {isUnit && isa<LLVM::CallOp>(op), "a unit attribute on a call"})
          .Case(kLastIterationAttr,
                {isUnit && op->getNumResults() == 1 &&
                     op->getResult(0).getType().isInteger(1),
                 "a unit attribute on a condition"})
          .Case(kFillsAttr, {isUnit && isa<LLVM::StoreOp>(op),
                             "a unit attribute on a store"})
          .Case(kArrayAttr,
                {opName == "omp.declare_reduction" && ArrayFacts::of(op),
                 "a reduction's 'element', 'data', 'extents' and 'strides'"})
          .Case(kMemoryAttr, {(isGlobal || opName == "omp.map.info") &&
                                  MemoryFacts::of(value),
                              kMemoryForm})
          .Cases({kFallbackAttr, kShortAttr},
                 {isUnit && isa<ForOp>(op),
                  "a unit attribute on an 'omp_simt.for'"})
          .Case(kStageAttr, {isa<ModuleOp>(op) && symbolizeStage(value),
                             "the name of a stage, on a module"})
          .Case(kTargetAttr, {false, "on a module"})
          .Default({});
  if (isValid)
    return success();
  if (expected.empty())
    return op->emitError() << "unknown attribute '" << name << "'";
  return op->emitError() << "expected '" << name << "' to be " << expected
                         << ", but got " << value << " on '" << opName << "'";
}

LogicalResult SimtDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == kKernelAttr)
    return verifyKernel(op);
  if (name == kLaunchAttr)
    return verifyLaunch(op, value);
  if (name == kConventionsAttr)
    return verifyConventions(op, value);
  if (name == kLanesAttr) {
    if (isValidGroupWidth(getSignlessInteger(value).value_or(0)))
      return success();
    return op->emitError() << "expected '" << name
                           << "' to be 1, 2, 4, 8, 16 or 32, but got " << value;
  }
  if (name == kLevelAttr) {
    if (getEntryLevel(op))
      return success();
    return op->emitError() << "expected '" << name
                           << R"(' to be "team", "thread" or "lane", but got )"
                           << value;
  }
  if (name == kTargetAttr && isa<ModuleOp>(op))
    return TargetInfo::verify(op, value);
  return verifyPlainAttribute(op, name, value);
}

/// `types` are those of the parameters from the aligned pointer on.
static bool describesMemRef(Attribute attribute, ArrayRef<Type> types) {
  auto holder = dyn_cast<TypeAttr>(attribute);
  auto memref = holder ? dyn_cast<MemRefType>(holder.getValue()) : nullptr;
  size_t fields = memref ? 1 + (2 * memref.getRank()) : 0;
  return memref && hasKnownAddresses(memref) && types.size() > fields &&
         isa<LLVM::LLVMPointerType>(types.front()) &&
         llvm::all_of(types.slice(1, fields),
                      [](Type type) { return type.isInteger(64); });
}

LogicalResult SimtDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned index,
                                                    NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  ArrayRef<Type> types =
      cast<FunctionOpInterface>(op).getArgumentTypes().drop_front(index);
  if (name != kMemoryAttr && name != kMemRefAttr)
    return op->emitError() << "unknown attribute '" << name
                           << "' on a parameter";
  if (name == kMemRefAttr
          ? describesMemRef(value, types)
          : isa<LLVM::LLVMPointerType, MemRefType>(types.front()) &&
                MemoryFacts::of(value))
    return success();
  return op->emitError() << "expected '" << name << "' to be "
                         << (name == kMemRefAttr
                                 ? "the type of the memref that starts there"
                                 : kMemoryForm.data())
                         << ", but got " << value;
}
