// Clang's entries for libomptarget are wrong for many members, mappers and
// sections. So a directive's clauses become one, which carries our list.

#include "HostRepairs.h"
#include "ImplicitMaps.h"

#include "omp-simt/OffloadRuntime/MapCalls.h"

using namespace omp_simt;
using namespace llvm::omp;

/// Bytes at `kItemListBase`. Only a section's length is evaluated just once, so
/// that is `list`. Without one it is a single byte.
static OMPClause *carry(Builder &make, Expr *list, bool isUpdate) {
  using Component = OMPClauseMappableExprCommon::MappableComponent;
  ASTContext &context = make.context;
  QualType type = context.getConstantArrayType(
      context.CharTy, llvm::APInt(64, 1), nullptr, ArraySizeModifier::Normal,
      /*IndexTypeQuals=*/0);
  Expr *item = make.objectAt(make.cast(make.size(kItemListBase),
                                       context.VoidPtrTy, CK_IntegralToPointer),
                             type);
  ValueDecl *variable = make.variable(type, "items");
  OMPClauseMappableExprCommon::MappableExprComponentList parts{
      Component(item, variable, /*IsNonContiguous=*/false)};
  if (list) {
    item = new (context) ArraySectionExpr(
        make.cast(item, context.getPointerType(context.CharTy),
                  CK_ArrayToPointerDecay),
        nullptr, make.cast(list, context.LongTy, CK_PointerToIntegral), nullptr,
        context.ArraySectionTy, VK_LValue, OK_Ordinary, make.location, {},
        make.location);
    parts.insert(parts.begin(),
                 Component(item, nullptr, /*IsNonContiguous=*/false));
  }
  Expr *noMapper = nullptr;
  if (isUpdate)
    return OMPToClause::Create(context, {}, item, variable, parts, noMapper,
                               nullptr, {}, {}, {}, {});
  return OMPMapClause::Create(context, {}, item, variable, parts, noMapper,
                              nullptr, {}, {}, {}, {}, OMPC_MAP_alloc,
                              /*TypeIsImplicit=*/true, {});
}

template <typename Clause> static Expr *takeValue(Clauses &clauses) {
  auto *found = llvm::find_if(clauses, llvm::IsaPred<Clause>);
  if (found == clauses.end())
    return nullptr;
  auto *value = cast<Expr>(*(*found)->children().begin());
  clauses.erase(found);
  return value;
}

/// In `target data`, Clang cannot branch while it evaluates the maps, and mixes
/// up the variables of the two bodies that it makes for `if`. So the condition
/// and `build` become parts of the device's number.
static void foldIntoDevice(Builder &make, Clauses &clauses, Stmts build) {
  QualType type = make.context.LongTy;
  Expr *number = takeValue<OMPDeviceClause>(clauses);
  build.push_back(number ? make.toInteger(number, type) : make.size(-1));
  number = make.evaluate(build, type);
  if (Expr *condition = takeValue<OMPIfClause>(clauses))
    number = make.select(make.load(condition), number, make.size(kNoDevice));
  clauses.push_back(new (make.context) OMPDeviceClause(
      OMPC_DEVICE_unknown, number, nullptr, OMPD_unknown, {}, {}, {}, {}));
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
  bool isRegion = construct == MapConstruct::Data;
  if (isRegion)
    foldIntoDevice(make, clauses, statements);
  clauses.push_back(
      carry(make, isRegion ? nullptr : make.evaluate(statements, address),
            construct == MapConstruct::Update));
  setClauses(make.context, directive, clauses);
}
