// Ends a kernel with a message, through the driver's own assertion routine.

#include "Lowerings.h"

#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::omp_simt;

static Value getString(Emitter &emit, StringRef text, ModuleContext &context) {
  std::string name =
      "__omp_simt_text_" + llvm::utohexstr(llvm::xxh3_64bits(text));
  auto global = context.getTable().lookup<LLVM::GlobalOp>(name);
  if (!global) {
    OpBuilder detached(emit.getContext());
    global = LLVM::GlobalOp::create(
        detached, emit.getUnknownLoc(),
        LLVM::LLVMArrayType::get(emit.getI8Type(), text.size() + 1),
        /*isConstant=*/true, LLVM::Linkage::Internal, name,
        emit.getStringAttr(text.str() + '\0'));
    context.getTable().insert(global, context.module.getBody()->begin());
  }
  return getAddress(emit, global);
}

static Function getAssertFail(Emitter &emit, ModuleContext &context) {
  constexpr StringLiteral name = "__assertfail";
  if (auto known = context.getTable().lookup<Function>(name))
    return known;
  Type pointer = emit.getPointerType();
  OpBuilder detached(emit.getContext());
  auto function = Function::create(
      detached, emit.getUnknownLoc(), name,
      LLVM::LLVMFunctionType::get(
          LLVM::LLVMVoidType::get(emit.getContext()),
          {pointer, pointer, emit.getI32Type(), pointer, emit.getI64Type()}));
  context.getTable().insert(function, context.module.getBody()->begin());
  return function;
}

void nvvm::lowerAssert(Emitter &emit, AssertOp op, ModuleContext &context) {
  auto source = op.getLoc()->findInstanceOf<FileLineColLoc>();
  StringRef function = op->getParentOfType<Function>().getSymName();
  Block *rest = emit.splitBlock();
  Block *failed = emit.addBlockBefore(rest);
  emit.make<LLVM::CondBrOp>(op.getCondition(), rest, failed);
  emit.setInsertionPointToEnd(failed);
  Values arguments{
      getString(emit, op.getMessage(), context),
      getString(emit, source ? source.getFilename() : StringRef("?"), context),
      emit.i32(source ? source.getLine() : 0),
      getString(emit, function, context), /*bytes per character=*/emit.i64(1)};
  emit.make<LLVM::CallOp>(getAssertFail(emit, context), arguments);
  emit.make<LLVM::UnreachableOp>();
  emit.setInsertionPointToStart(rest);
}
