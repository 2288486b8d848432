// Turns MLIR locations into the debug scopes behind `.file` and `.loc`.

#include "Stages.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// The innermost source position in `loc`, or `fallback`.
static FileLineColLoc getPosition(Location loc, FileLineColLoc fallback) {
  auto range = loc->findInstanceOf<FileLineColRange>();
  if (!range)
    return fallback;
  return FileLineColLoc::get(range.getFilename(), range.getStartLine(),
                             range.getStartColumn());
}

static LLVM::DIFileAttr getFile(FileLineColLoc position) {
  // A string of PTX has no escape for these.
  std::string name = position.getFilename().str();
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte == '"' || byte < ' '; }, '?');
  return LLVM::DIFileAttr::get(position.getContext(), name, "");
}

static void attachScopes(LLVM::LLVMFuncOp function, FileLineColLoc start,
                         LLVM::DICompileUnitAttr unit) {
  MLIRContext *context = function.getContext();
  auto subprogram = LLVM::DISubprogramAttr::get(
      context, DistinctAttr::create(UnitAttr::get(context)), unit,
      getFile(start), function.getSymNameAttr(), function.getSymNameAttr(),
      getFile(start), start.getLine(), start.getLine(),
      LLVM::DISubprogramFlags::Definition | LLVM::DISubprogramFlags::Optimized,
      LLVM::DISubroutineTypeAttr::get(context, llvm::dwarf::DW_CC_normal, {}),
      /*retainedNodes=*/{}, /*annotations=*/{});

  function.getBody().walk([&](Operation *op) {
    if (isa<LLVM::DbgDeclareOp, LLVM::DbgLabelOp, LLVM::DbgValueOp>(op))
      return op->erase();
    FileLineColLoc position = getPosition(op->getLoc(), start);
    if (position.getFilename() == start.getFilename())
      return op->setLoc(position);
    op->setLoc(FusedLoc::get(
        {position},
        LLVM::DILexicalBlockFileAttr::get(subprogram, getFile(position), 0),
        context));
  });
  function->setLoc(FusedLoc::get({start}, subprogram, context));
}

void mlir::omp_simt::attachLineTables(ModuleOp module) {
  MLIRContext *context = module.getContext();
  FileLineColLoc top = getPosition(
      module.getLoc(), FileLineColLoc::get(context, "<unknown>", 0, 0));
  // Any fuller kind would make ptxas compile for a debugger.
  auto unit = LLVM::DICompileUnitAttr::get(
      DistinctAttr::create(UnitAttr::get(context)), llvm::dwarf::DW_LANG_C,
      getFile(top), StringAttr::get(context, "omp-simt"), /*isOptimized=*/true,
      LLVM::DIEmissionKind::DebugDirectivesOnly);

  for (Operation &op : *module.getBody()) {
    FileLineColLoc start = getPosition(op.getLoc(), top);
    op.setLoc(start);
    if (auto global = dyn_cast<LLVM::GlobalOp>(op))
      global.removeDbgExprsAttr();
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
        function && !function.isExternal())
      attachScopes(function, start, unit);
  }
}
