// A target construct becomes a plain `target`, for which Clang makes a kernel
// with the name and the parameters that its host code expects.

#include "Construct.h"
#include "Globals.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace omp_simt;
using marker::Overlap;

/// A `restrict` pointer may overlap the pointers that were made from it.
Overlap Rewriter::findOverlap(const CapturedStmt::Capture &capture) const {
  if (!capture.capturesVariable() && !capture.capturesVariableByCopy())
    return Overlap::Anything;
  VarDecl *variable = capture.getCapturedVar();
  QualType type = variable->getType();
  if (type->isReferenceType() || variable->hasAttr<AliasAttr>() ||
      (capture.capturesVariableByCopy() && !type.isRestrictQualified()))
    return Overlap::Anything;
  if (capture.capturesVariable() &&
      type.isConstantStorage(context, /*ExcludeCtor=*/true,
                             /*ExcludeDtor=*/true))
    return Overlap::Nothing;
  // A constructor sees its object's address, and a pointer's own address is
  // not followed.
  bool isFollowed = capture.capturesVariableByCopy() ||
                    context.getBaseElementType(type)->isArithmeticType();
  return isFollowed && state.confined.contains(variable)
             ? Overlap::Nothing
             : Overlap::OnlyPointers;
}

/// Clang makes the kernel point such a closure to its own variables.
static bool capturesReferences(QualType type) {
  CXXRecordDecl *closure = getClosure(type);
  return closure &&
         llvm::any_of(closure->captures(), [](const LambdaCapture &capture) {
           return capture.getCaptureKind() == LCK_ByRef ||
                  capture.getCaptureKind() == LCK_This;
         });
}

/// `outline` has the captures and the record, and gets another body.
static CapturedStmt *recapture(ASTContext &context, CapturedStmt *outline,
                               Stmt *body) {
  outline->getCapturedDecl()->setBody(body);
  return CapturedStmt::Create(
      context, body, CR_OpenMP, llvm::to_vector(outline->captures()),
      llvm::to_vector(outline->capture_inits()), outline->getCapturedDecl(),
      const_cast<RecordDecl *>(outline->getCapturedRecordDecl()));
}

Stmt *Rewriter::rewriteKernel(OMPExecutableDirective *directive) {
  auto *kernel = const_cast<CapturedStmt *>(
      directive->getCapturedStmt(Directive::OMPD_target));
  Surroundings inside{.kernel = kernel};
  Variables copied;
  for (const auto *clause :
       directive->getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *item : clause->varlist())
      copied.insert(getVariable(item));
  // Such a variable is `firstprivate` only for the constructs in the target.
  for (const auto *clause : directive->getClausesOfKind<OMPMapClause>())
    for (const Expr *item : clause->varlist())
      copied.erase(getVariable(item));

  // Without this, Clang would start its device runtime.
  Clauses clauses{new (context) OMPXBareClause(location, location)};
  for (OMPClause *clause : directive->clauses())
    if (isa<OMPMapClause, OMPIsDevicePtrClause, OMPHasDeviceAddrClause>(clause))
      clauses.push_back(clause);
  marker::Kernel record;
  Stmts names;
  SmallVector<VarDecl *> globals;
  for (const CapturedStmt::Capture &capture : kernel->captures()) {
    record.overlaps.push_back(findOverlap(capture));
    if (!capture.capturesVariable() && !capture.capturesVariableByCopy())
      continue;
    VarDecl *variable = capture.getCapturedVar();
    QualType type = variable->getType().getNonReferenceType();
    inside.rebound.insert(variable);
    if (isDeviceGlobal(variable, directive)) {
      globals.push_back(variable);
      continue;
    }
    // Clang would use a constant's initializer, which is the host's address.
    if (capture.capturesVariableByCopy() &&
        variable->getType()->isPointerType() && variable->hasLocalStorage() &&
        !variable->isConstexpr())
      variable->setType(context.getCVRQualifiedType(type.getUnqualifiedType(),
                                                    type.getCVRQualifiers() &
                                                        ~Qualifiers::Const));
    // libomptarget has made a copy for this launch.
    if (capture.capturesVariable() && copied.contains(variable))
      record.overlaps.back() = Overlap::Nothing;
    // Clang keeps a scalar in 64 bits of any type. This copy has its own.
    bool isScalar = capture.capturesVariableByCopy() ||
                    (copied.contains(variable) && type->isScalarType());
    bool isClosure = capture.capturesVariable() && capturesReferences(type);
    if (isClosure && !type.isTriviallyCopyableType(context)) {
      record.hasPrivatePrologue = false;
    } else if (isScalar || isClosure) {
      VarDecl *copy = twin(variable, load(name(variable, true)));
      clauses.push_back(privateAs(variable, copy));
      names.push_back(mark(marker::Variable{variable->getNameAsString()},
                           addressOf(name(copy))));
    }
  }

  // Every allocator is the default one.
  for (const auto *clause :
       directive->getClausesOfKind<OMPUsesAllocatorsClause>())
    for (unsigned index = 0; index < clause->getNumberOfAllocators(); ++index)
      if (VarDecl *handle =
              getVariable(clause->getAllocatorData(index).Allocator))
        clauses.push_back(
            privateAs(handle, twin(handle, zero(handle->getType()))));

  llvm::SaveAndRestore own(state.declared, {});
  Stmts body{mark(std::move(record)), block(names)};
  Stmts code = Construct(*this, directive, inside).build();
  // Functions reach these by their names, so the region must too.
  for (VarDecl *global : globals)
    code = {bind(global, addressOf(name(global)), code)};
  body.append(code);
  // The outer region is the task that a `nowait` needs.
  return OMPTargetDirective::Create(
      context, location, directive->getEndLoc(), clauses,
      recapture(context,
                llvm::cast<CapturedStmt>(directive->getAssociatedStmt()),
                recapture(context, kernel, block(body))));
}
