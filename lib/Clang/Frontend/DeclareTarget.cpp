// Helps Clang with the `declare target` variables that it loses, on both sides.

#include "DeclareTarget.h"

#include "Definitions.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Constants.h"

using namespace omp_simt;
using Mark = OMPDeclareTargetDeclAttr;

namespace {

class VariableKeeper : public DefinitionConsumer {
public:
  VariableKeeper(CodeGenAction &action, const bool &hasUnifiedMemory)
      : action(action), hasUnifiedMemory(hasUnifiedMemory) {}

private:
  void visit(Decl *definition) override {
    auto *variable = dyn_cast<VarDecl>(definition);
    if (variable ? variable->hasInit()
                 : definition->getKind() == Decl::Function)
      defined.push_back(cast<ValueDecl>(definition));
  }

  /// Clang makes a variable anew if its initializer has another type, as with
  /// padding or trailing zeros. The list of entries follows only if the old one
  /// has a use. An `indirect` function may have none on the device.
  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred())
      return;
    Mark::DevTypeTy otherSide = context.getLangOpts().OpenMPIsTargetDevice
                                    ? Mark::DT_Host
                                    : Mark::DT_NoHost;
    for (ValueDecl *symbol : defined) {
      std::optional<Mark *> mark = Mark::getActiveAttr(symbol);
      if (!mark || (*mark)->getDevType() == otherSide)
        continue;
      auto *variable = dyn_cast<VarDecl>(symbol);
      if (variable ? hasUnifiedMemory || (*mark)->getMapType() == Mark::MT_Link
                   : !(*mark)->getIndirect())
        continue;
      llvm::Constant *address = action.getCodeGenerator()->GetAddrOfGlobal(
          variable ? GlobalDecl(variable)
                   : GlobalDecl(cast<FunctionDecl>(symbol)),
          /*isForDefinition=*/false);
      llvm::ConstantExpr::getPtrToInt(
          address, llvm::Type::getInt64Ty(address->getContext()));
    }
  }

  CodeGenAction &action;
  const bool &hasUnifiedMemory;
  SmallVector<ValueDecl *> defined;
};

} // namespace

std::unique_ptr<ASTConsumer>
omp_simt::createVariableKeeper(CodeGenAction &action,
                               const bool &hasUnifiedMemory) {
  return std::make_unique<VariableKeeper>(action, hasUnifiedMemory);
}
