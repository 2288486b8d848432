// Clones functions for each group width and level that calls them.

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Analysis/Scopes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/ModuleEditing.h"
#include "omp-simt/Transforms/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_SPECIALIZEFUNCTIONSPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

struct Context {
  unsigned lanes;
  Level level;
  /// Worksharing constructs here have a single thread.
  bool isSerial;
};

class Specializer {
public:
  explicit Specializer(ModuleOp module) : module(module), symbols(module) {}

  LogicalResult run() {
    for (Function function : llvm::to_vector(module.getOps<Function>())) {
      if (getEntryLevel(function))
        worklist.push_back(function);
      else if (isEntryPoint(function))
        exportFunction(function);
    }
    while (!worklist.empty())
      if (failed(visit(worklist.pop_back_val())))
        return failure();
    return success();
  }

private:
  static void setContext(Function function, Context context) {
    Builder builder(function);
    function->setAttr(kLanesAttr, builder.getI32IntegerAttr(context.lanes));
    function->setAttr(kLevelAttr,
                      builder.getStringAttr(stringifyLevel(context.level)));
    if (context.isSerial)
      function->setAttr(kSerialAttr, builder.getUnitAttr());
  }

  static void makeInternal(Function function) {
    function.setLinkage(LLVM::Linkage::Internal);
    function.setVisibility_(LLVM::Visibility::Default);
    function.removeComdatAttr();
  }

  /// Outside callers are single CUDA threads. Ours use a copy of the original.
  void exportFunction(Function function) {
    Function original = function.clone();
    makeInternal(original);
    symbols.insert(original);
    originals[function] = original;
    setContext(function, {1, Level::Lane, true});
    worklist.push_back(function);
  }

  Function getClone(Function callee, Context context) {
    auto key = std::make_tuple(callee, context.lanes,
                               static_cast<int>(context.level) * 2 +
                                   static_cast<int>(context.isSerial));
    Function &clone = clones[key];
    if (clone)
      return clone;
    clone = originals.lookup_or(callee, callee).clone();
    clone.setSymName((callee.getSymName() + "_w" + Twine(context.lanes) + "_" +
                      stringifyLevel(context.level))
                         .str());
    makeInternal(clone);
    renewSubprogram(clone);
    setContext(clone, context);
    symbols.insert(clone);
    worklist.push_back(clone);
    return clone;
  }

  /// LLVM wants each function to have a debug description of its own.
  static void renewSubprogram(Function function) {
    auto scope = function.getLoc()
                     ->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>();
    if (!scope)
      return;
    DistinctAttr id = scope.getMetadata().getId();
    DistinctAttr fresh = DistinctAttr::create(UnitAttr::get(id.getContext()));
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](DistinctAttr attr) -> std::optional<Attribute> {
      return attr == id ? fresh : attr;
    });
    replacer.recursivelyReplaceElementsIn(function, /*replaceAttrs=*/true,
                                          /*replaceLocs=*/true);
  }

  /// Whether the threads that meet `op` belong to a region of one thread.
  static bool hasOneThread(Operation *op, const Scopes &scopes) {
    const Scope *scope = scopes.getScope(op);
    if (scope->level != Level::Thread)
      return true;
    if (scope->kind == Scope::Kind::Parallel)
      return scope->parent->level != Level::Team;
    Operation *function = scopes.getAll().front().start;
    return isKernel(function) || function->hasAttr(kSerialAttr);
  }

  static bool isSerial(Operation *op, const Scopes &scopes) {
    if (isa<omp::ParallelOp>(op))
      return scopes.getLevel(op) != Level::Team;
    if (isa<omp::SimdOp>(op))
      return scopes.getLevel(op) == Level::Lane;
    return isa<omp::WsloopOp, omp::SingleOp, omp::SectionsOp, omp::MasterOp,
               omp::MaskedOp, omp::BarrierOp>(op) &&
           hasOneThread(op, scopes);
  }

  LogicalResult visit(Function function) {
    FailureOr<Scopes> scopes = Scopes::compute(function);
    if (failed(scopes))
      return failure();
    unsigned lanes = getGroupWidth(function).value_or(1);
    bool runsInLane = lanes > 1 && getEntryLevel(function) == Level::Lane;
    WalkResult walk = function.walk([&](Operation *op) -> WalkResult {
      if (auto group = dyn_cast<GroupOpInterface>(op);
          group && runsInLane && !group.getMask())
        return op->emitOpError("needs a mask in a function that a simd loop "
                               "calls and that cannot be inlined");
      if (isSerial(op, *scopes))
        op->setAttr(kSerialAttr, UnitAttr::get(op->getContext()));
      auto call = dyn_cast<LLVM::CallOp>(op);
      auto callee = call && call.getCallee()
                        ? symbols.lookup<Function>(*call.getCallee())
                        : nullptr;
      if (!callee || callee.isExternal() ||
          (getEntryLevel(callee) && !originals.contains(callee)))
        return WalkResult::advance();
      Context context{lanes, scopes->getLevel(op), hasOneThread(op, *scopes)};
      call.setCallee(getClone(callee, context).getSymName());
      return WalkResult::advance();
    });
    return failure(walk.wasInterrupted());
  }

  ModuleOp module;
  SymbolTable symbols;
  SmallVector<Function> worklist;
  DenseMap<Function, Function> originals;
  DenseMap<std::tuple<Function, unsigned, int>, Function> clones;
};

struct SpecializeFunctions
    : mlir::omp_simt::impl::SpecializeFunctionsPassBase<SpecializeFunctions> {
  void runOnOperation() override {
    if (failed(Specializer(getOperation()).run()))
      return signalPassFailure();
    eraseUnreachableFunctions(getOperation());
  }
};

} // namespace
