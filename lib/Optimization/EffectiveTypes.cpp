// A hidden tag has a root of its own, which holds the true tag. Its store may
// then alias all others, and LLVM's passes still carry the tag along.

#include "Optimization/EffectiveTypes.h"

#include "Optimization/LLVMPasses.h"
#include "omp-simt/Dialect/SimtFacts.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace omp_simt;

/// What names the root above the type that `tag` accesses, or null.
static Metadata *getRootName(MDNode *tag) {
  if (!tag)
    return nullptr;
  while (tag->getNumOperands() >= 2)
    tag = cast<MDNode>(tag->getOperand(1));
  return tag->getNumOperands() == 1 ? tag->getOperand(0).get() : nullptr;
}

PreservedAnalyses HideStoredTypesPass::run(Function &function,
                                           FunctionAnalysisManager &) {
  MDBuilder builder(function.getContext());
  for (Instruction &instruction : instructions(function)) {
    MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa);
    auto *name = dyn_cast_or_null<MDString>(getRootName(tag));
    if (!name || !instruction.mayWriteToMemory() ||
        !name->getString().starts_with(mlir::omp_simt::kEffectiveTypesRoot))
      continue;
    MDNode *type = builder.createTBAAScalarTypeNode(
        "hidden", MDNode::get(function.getContext(), tag));
    instruction.setMetadata(LLVMContext::MD_tbaa,
                            builder.createTBAAStructTagNode(type, type, 0));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

RevealedTypes::RevealedTypes(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa);
    // An anonymous root holds itself.
    if (auto *held = dyn_cast_or_null<MDNode>(getRootName(tag));
        held && held->getNumOperands() > 1 && instruction.mayWriteToMemory()) {
      hidden.emplace_back(&instruction, tag);
      instruction.setMetadata(LLVMContext::MD_tbaa, held);
    }
  }
}

RevealedTypes::~RevealedTypes() {
  for (auto [instruction, tag] : hidden)
    instruction->setMetadata(LLVMContext::MD_tbaa, tag);
}
