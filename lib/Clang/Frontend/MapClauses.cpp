// Clang's entries for libomptarget are wrong for many members, mappers and
// sections. So a directive's clauses become one, which carries our list.

#include "HostRepairs.h"
#include "ImplicitMaps.h"

#include "omp-simt/OffloadRuntime/MapCalls.h"

using namespace omp_simt;
using namespace llvm::omp;

/// A directive has no room for more clauses, so it gets another's storage.
static void setClauses(ASTContext &context, OMPExecutableDirective *directive,
                       ArrayRef<OMPClause *> clauses) {
  struct Storage : OMPExecutableDirective {
    using OMPExecutableDirective::createDirective, OMPExecutableDirective::Data;
  };
  OMPChildren *&data = directive->*(&Storage::Data);
  OMPChildren *other =
      Storage::createDirective<OMPTargetDirective>(
          context, clauses,
          data->hasAssociatedStmt() ? data->getAssociatedStmt() : nullptr,
          data->getNumChildren())
          ->*(&Storage::Data);
  llvm::copy(data->getChildren(), other->getChildren().begin());
  data = other;
}

/// A section of bytes at `kItemListBase`. Only its length is evaluated just
/// once, so that is `list`.
static OMPClause *carry(Builder &make, Expr *list, bool isUpdate) {
  using Component = OMPClauseMappableExprCommon::MappableComponent;
  ASTContext &context = make.context;
  QualType type = context.getIncompleteArrayType(
      context.CharTy, ArraySizeModifier::Normal, /*IndexTypeQuals=*/0);
  Expr *array =
      make.objectAt(make.cast(make.size(kItemListBase), context.VoidPtrTy,
                              CK_IntegralToPointer),
                    type);
  Expr *section = new (context) ArraySectionExpr(
      make.cast(array, context.getPointerType(context.CharTy),
                CK_ArrayToPointerDecay),
      nullptr, make.cast(list, context.LongTy, CK_PointerToIntegral), nullptr,
      context.ArraySectionTy, VK_LValue, OK_Ordinary, make.location, {},
      make.location);
  ValueDecl *variable = make.variable(type, "items");
  OMPClauseMappableExprCommon::MappableExprComponentList parts{
      Component(section, nullptr, /*IsNonContiguous=*/false),
      Component(array, variable, /*IsNonContiguous=*/false)};
  Expr *noMapper = nullptr;
  if (isUpdate)
    return OMPToClause::Create(context, {}, section, variable, parts, noMapper,
                               nullptr, {}, {}, {}, {});
  return OMPMapClause::Create(context, {}, section, variable, parts, noMapper,
                              nullptr, {}, {}, {}, {}, OMPC_MAP_alloc,
                              /*TypeIsImplicit=*/true, {});
}

void omp_simt::replaceMapClauses(Builder &make, Mappers &mappers,
                                 OMPExecutableDirective *directive) {
  Directive kind = directive->getDirectiveKind();
  MapConstruct construct = kind == OMPD_target_data ? MapConstruct::Data
                           : kind == OMPD_target_enter_data
                               ? MapConstruct::Enter
                           : kind == OMPD_target_exit_data ? MapConstruct::Exit
                           : kind == OMPD_target_update ? MapConstruct::Update
                                                        : MapConstruct::Target;
  QualType address = make.context.VoidPtrTy;
  Stmts statements;
  Expr *list = make.save(
      make.call(kNewItemListSymbol, make.size(int64_t(construct)), address),
      statements);
  if (construct == MapConstruct::Target) {
    statements.append(listKernelItems(make, mappers, list, directive));
  } else {
    ItemWriter writer(make, mappers, list);
    for (OMPClause *clause : directive->clauses())
      writer.addClause(clause);
    statements.append(writer.statements);
  }
  statements.push_back(make.call(kFinishItemListSymbol, list, address));

  Clauses clauses =
      llvm::filter_to_vector<6>(directive->clauses(), [](OMPClause *clause) {
        return !isa<OMPMapClause, OMPToClause, OMPFromClause>(clause);
      });
  clauses.push_back(carry(make, make.evaluate(statements, address),
                          construct == MapConstruct::Update));
  setClauses(make.context, directive, clauses);
}
