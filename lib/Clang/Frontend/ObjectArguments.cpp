#include "ObjectArguments.h"

#include "clang/AST/DeclCXX.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace clang;
using namespace omp_simt;

void ObjectArguments::findClasses(ASTContext &context,
                                  CodeGenerator &generator) {
  if (context.getDiagnostics().hasErrorOccurred())
    return;
  // A conversion may add types.
  for (const Type *type : llvm::to_vector(context.getTypes())) {
    const auto *function = dyn_cast<FunctionProtoType>(type);
    if (!function || function->isDependentType())
      continue;
    for (QualType parameter : function->param_types())
      if (const CXXRecordDecl *record = parameter->getAsCXXRecordDecl();
          record && record->isCompleteDefinition() &&
          !record->canPassInRegisters())
        classes.insert(
            CodeGen::convertTypeForMemory(generator.CGM(), parameter));
  }
}

void ObjectArguments::repair(llvm::Module &code) const {
  auto passByAddress = [&](auto &functionOrCall) {
    for (unsigned index = 0; index < functionOrCall.arg_size(); ++index)
      if (classes.contains(functionOrCall.getParamByValType(index)))
        functionOrCall.removeParamAttr(index, llvm::Attribute::ByVal);
  };
  for (llvm::Function &function : code)
    for (llvm::Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<llvm::CallBase>(&instruction))
        passByAddress(*call);
  for (llvm::Function &function : code)
    passByAddress(function);
}
