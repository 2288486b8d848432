// Of `this`, Clang maps only the members that it sees in the region, and it
// attaches no pointer among them. Of a closure's references it maps none.

#include "HostRepairs.h"

#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaOpenMP.h"

using namespace omp_simt;

/// The field if `expression` is `this->field`.
static FieldDecl *getOwnField(const Expr *expression) {
  auto *member = dyn_cast_if_present<MemberExpr>(expression);
  return member && isa<CXXThisExpr>(member->getBase()->IgnoreParenCasts())
             ? dyn_cast<FieldDecl>(member->getMemberDecl())
             : nullptr;
}

static bool pointsToData(QualType type) {
  return type->isObjectPointerType() &&
         !type->getPointeeType()->isIncompleteType() &&
         !type->isVariablyModifiedType();
}

/// A directive has no room for more clauses, so it gets another's storage.
static void addClause(ASTContext &context, OMPExecutableDirective *directive,
                      OMPClause *clause) {
  struct Directive : OMPExecutableDirective {
    using OMPExecutableDirective::createDirective, OMPExecutableDirective::Data;
  };
  OMPChildren *&data = directive->*(&Directive::Data);
  Clauses clauses(directive->clauses());
  clauses.push_back(clause);
  OMPChildren *larger =
      Directive::createDirective<OMPTargetDirective>(
          context, clauses, data->getAssociatedStmt(), data->getNumChildren())
          ->*(&Directive::Data);
  llvm::copy(data->getChildren(), larger->getChildren().begin());
  data = larger;
}

namespace {

class MapCompleter {
public:
  MapCompleter(Sema &sema, Builder &make, OMPExecutableDirective *target)
      : sema(sema), make(make), target(target) {}

  void addMembers();
  void addCaptures(Expr *closure);

private:
  using Component = OMPClauseMappableExprCommon::MappableComponent;

  template <typename Clause> void readClauses();
  Expr *section(Expr *pointer, int length);
  void addItem(Expr *object, std::optional<int> length = {});

  Sema &sema;
  Builder &make;
  OMPExecutableDirective *target;
  /// The members that have a map, and the pointers that need no attachment.
  llvm::SmallPtrSet<FieldDecl *, 8> mapped, attached;
  bool isWhole = false;
};

} // namespace

template <typename Clause> void MapCompleter::readClauses() {
  for (const Clause *clause : target->getClausesOfKind<Clause>())
    for (const auto &list : clause->component_lists()) {
      ArrayRef<Component> parts = std::get<1>(list);
      const Expr *base = parts.back().getAssociatedExpression();
      isWhole |= isa<CXXThisExpr>(base);
      FieldDecl *field = getOwnField(base);
      bool isMap = std::is_same_v<Clause, OMPMapClause>;
      if (field && (!isMap || parts.size() > 1))
        attached.insert(field);
      if (field &&
          (!isMap || parts.size() == 1 || !field->getType()->isPointerType()))
        mapped.insert(field);
    }
}

/// `pointer[:length]`
Expr *MapCompleter::section(Expr *pointer, int length) {
  return new (make.context)
      ArraySectionExpr(make.load(pointer), nullptr, make.size(length), nullptr,
                       make.context.ArraySectionTy, VK_LValue, OK_Ordinary,
                       make.location, {}, make.location);
}

void MapCompleter::addMembers() {
  readClauses<OMPMapClause>();
  readClauses<OMPIsDevicePtrClause>();
  readClauses<OMPHasDeviceAddrClause>();
  Exprs members, sections;
  Expr *self = nullptr;
  forEachNode(target->getRawStmt(), [&](Stmt *node) {
    auto *use = dyn_cast<Expr>(node);
    if (isa<CXXThisExpr>(node))
      self = use;
    FieldDecl *field = getOwnField(use);
    if (!field || field->isBitField() || field->isAnonymousStructOrUnion())
      return true;
    if (mapped.insert(field).second)
      members.push_back(use);
    if (pointsToData(field->getType()) && attached.insert(field).second)
      sections.push_back(section(use, 0));
    return false;
  });
  // A member function may use any member.
  if (self && !isWhole)
    members.push_back(section(self, 1));
  members.append(sections);
  if (members.empty())
    return;

  // Sema finds the mappers.
  SemaOpenMP &openMP = sema.OpenMP();
  CXXScopeSpec noScope;
  DeclarationNameInfo noMapper;
  openMP.StartOpenMPDSABlock(llvm::omp::OMPD_target, {}, nullptr,
                             make.location);
  if (OMPClause *clause = openMP.ActOnOpenMPMapClause(
          nullptr, {}, {}, noScope, noMapper, OMPC_MAP_tofrom,
          /*IsMapTypeImplicit=*/true, {}, {}, members, {}, /*NoDiagnose=*/true))
    addClause(make.context, target, clause);
  openMP.EndOpenMPDSABlock(nullptr);
}

/// Maps `object` or a section of it, as if it were a variable of its own.
void MapCompleter::addItem(Expr *object, std::optional<int> length) {
  VarDecl *variable = make.variable(object->getType(), "capture");
  // The code generator takes a list that starts with a member for one of
  // `this`.
  Expr *item = make.objectAt(make.addressOf(object), object->getType());
  OMPClauseMappableExprCommon::MappableExprComponentList parts{
      Component{item, variable, /*IsNonContiguous=*/false}};
  if (length) {
    item = section(item, *length);
    parts.insert(parts.begin(),
                 Component{item, nullptr, /*IsNonContiguous=*/false});
  }
  Expr *noMapper = nullptr;
  addClause(make.context, target,
            OMPMapClause::Create(make.context, {}, item, {variable}, parts,
                                 noMapper, nullptr, {}, {}, {}, {},
                                 OMPC_MAP_tofrom, /*TypeIsImplicit=*/true, {}));
}

/// libomptarget then points the closure's copy to what is mapped.
void MapCompleter::addCaptures(Expr *closure) {
  CXXRecordDecl *type = closure->getType()->getAsCXXRecordDecl();
  if (!type || !type->isLambda())
    return;
  for (auto [capture, field] : llvm::zip(type->captures(), type->fields())) {
    QualType held = field->getType().getNonReferenceType();
    if (held->isIncompleteType() || held->isVariablyModifiedType() ||
        held->isFunctionType() || capture.capturesVLAType())
      continue;
    Expr *member = MemberExpr::CreateImplicit(make.context, closure,
                                              /*IsArrow=*/false, field, held,
                                              VK_LValue, OK_Ordinary);
    if (capture.getCaptureKind() == LCK_This)
      addItem(member, 1);
    if (capture.getCaptureKind() != LCK_ByRef)
      continue;
    addItem(member);
    if (pointsToData(held))
      addItem(member, 0);
  }
}

void omp_simt::completeMaps(Sema &sema, Builder &make,
                            OMPExecutableDirective *target) {
  MapCompleter completer(sema, make, target);
  auto *outermost = cast<CapturedStmt>(target->getAssociatedStmt());
  for (auto [capture, value] :
       llvm::zip(outermost->captures(), outermost->capture_inits()))
    if (capture.capturesThis())
      completer.addMembers();
    else if (capture.capturesVariable())
      completer.addCaptures(value);
}
