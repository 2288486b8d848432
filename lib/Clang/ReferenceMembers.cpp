// Clang attaches the target of a reference member at the start of its object,
// over whatever member is there.

#include "ImportClang.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

/// The address of the member, if `value` is read from one that is a reference.
static Value *getReferenceMember(Value *value) {
  auto *load = dyn_cast<LoadInst>(value);
  return load && load->hasMetadata(LLVMContext::MD_nonnull) &&
                 isa<GEPOperator>(load->getPointerOperand())
             ? load->getPointerOperand()
             : nullptr;
}

/// Clang evaluates an expression anew for each use.
static bool isSameValue(Value *left, Value *right) {
  auto *first = dyn_cast<Instruction>(left);
  auto *second = dyn_cast<Instruction>(right);
  return left == right ||
         (first && second && isa<LoadInst, GetElementPtrInst>(first) &&
          first->isSameOperationAs(second) &&
          equal(first->operands(), second->operands(), isSameValue));
}

static StoreInst *getStoreTo(Instruction *instruction, StringRef array) {
  auto *store = dyn_cast_if_present<StoreInst>(instruction);
  return store && store->getPointerOperand()
                      ->stripInBoundsOffsets()
                      ->getName()
                      .starts_with(array)
             ? store
             : nullptr;
}

/// The base and the pointer of the map entry that `instruction` completes.
static std::pair<Use *, Value *> matchEntry(Instruction &instruction) {
  if (auto *call = dyn_cast<CallBase>(&instruction);
      call &&
      call->getCalledOperand()->getName() == "__tgt_push_mapper_component")
    return {&call->getArgOperandUse(1), call->getArgOperand(2)};
  if (StoreInst *pointer = getStoreTo(&instruction, ".offload_ptrs"))
    for (Instruction *before = pointer; before; before = before->getPrevNode())
      if (StoreInst *base = getStoreTo(before, ".offload_baseptrs"))
        return {&base->getOperandUse(0), pointer->getValueOperand()};
  return {};
}

void mlir::omp_simt::repairReferenceMembers(llvm::Module &code) {
  for (llvm::Function &function : code)
    for (Instruction &instruction : instructions(function))
      if (auto [base, pointer] = matchEntry(instruction);
          base && getReferenceMember(pointer) && !isSameValue(*base, pointer))
        base->set(getReferenceMember(pointer));
}
