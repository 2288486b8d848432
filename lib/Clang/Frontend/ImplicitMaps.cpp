// Sema's implicit clauses have the variables that no clause names. They miss
// members, the pointers among those, and all that a closure refers to.

#include "ImplicitMaps.h"

#include "Definitions.h"
#include "omp-simt/OffloadRuntime/MapCalls.h"

#include <set>

using namespace omp_simt;

static constexpr int64_t kImplicitToFrom = MapTo | MapFrom | MapImplicit;

/// If `use` is `root` or a chain of its members, the same chain on `object`.
/// For `this`, `root` is null and `object` a pointer.
static Expr *reroot(ASTContext &context, Expr *use, const VarDecl *root,
                    Expr *object) {
  use = use->IgnoreParens();
  if (auto *name = dyn_cast<DeclRefExpr>(use))
    return name->getDecl()->getCanonicalDecl() == root ? object : nullptr;
  if (isa<CXXThisExpr>(use))
    return root ? nullptr : object;
  if (auto *toBase = dyn_cast<ImplicitCastExpr>(use)) {
    CXXCastPath path(toBase->path());
    Expr *whole = path.empty() || path.front()->isVirtual()
                      ? nullptr
                      : reroot(context, toBase->getSubExpr(), root, object);
    return whole ? ImplicitCastExpr::Create(context, use->getType(),
                                            toBase->getCastKind(), whole, &path,
                                            use->getValueKind(), {})
                 : nullptr;
  }
  auto *member = dyn_cast<MemberExpr>(use);
  auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field || field->isBitField())
    return nullptr;
  Expr *whole = reroot(context, member->getBase(), root, object);
  return whole ? MemberExpr::CreateImplicit(context, whole, member->isArrow(),
                                            field, use->getType(), VK_LValue,
                                            OK_Ordinary)
               : nullptr;
}

/// The pointer that `node` goes through, or null.
static const Expr *getDereferenced(Stmt *node) {
  const Expr *pointer = nullptr;
  if (auto *element = dyn_cast<ArraySubscriptExpr>(node))
    pointer = element->getBase();
  else if (auto *member = dyn_cast<MemberExpr>(node))
    pointer = member->isArrow() ? member->getBase() : nullptr;
  else if (auto *unary = dyn_cast<UnaryOperator>(node))
    pointer = unary->getOpcode() == UO_Deref ? unary->getSubExpr() : nullptr;
  return pointer ? pointer->IgnoreParenImpCasts() : nullptr;
}

/// The members that lead to `place` from its root, through references too, and
/// that root.
static std::pair<Fields, const Place *> getWay(const Place &place) {
  if (!place.pointer)
    return {place.path, &place};
  auto way = getWay(*place.pointer);
  // Null stands for the step through a pointer.
  if (!place.isReference)
    way.first.push_back(nullptr);
  way.first.append(place.path);
  return way;
}

static bool isPrefix(ArrayRef<const FieldDecl *> start,
                     ArrayRef<const FieldDecl *> all) {
  return all.take_front(start.size()) == start;
}

namespace {

class KernelWriter : public ItemWriter {
public:
  KernelWriter(Builder &make, Mappers &mappers, Expr *list,
               OMPExecutableDirective *target)
      : ItemWriter(make, mappers, list), target(target),
        kernel(target->getCapturedStmt(llvm::omp::OMPD_target)) {}

  void run();

private:
  int64_t getSlot(const Place &place) const override;
  bool isCopied(const Place &place) const override {
    return !place.pointer && place.root && copied.contains(place.root);
  }
  Place findPlace(Expr *item, bool isImplicit) override;

  template <typename Clause> bool isIn(const VarDecl *variable) const;
  bool needsItem(const Place &place) const;
  void addUse(Expr *use, bool isAttached);
  void addUses(ArrayRef<Stmt *> code, const VarDecl *root, Expr *object);
  void addCaptures(Expr *closure);

  OMPExecutableDirective *target;
  const CapturedStmt *kernel;
  /// The captures, as the code around the directive names them.
  llvm::DenseMap<const VarDecl *, Expr *> objects;
  llvm::SmallPtrSet<const VarDecl *, 4> copied;
  /// The ways to the items of the clauses, by their roots.
  llvm::DenseMap<const VarDecl *, SmallVector<Fields, 2>> listed;
  /// The members through which those items lie behind a pointer.
  llvm::DenseMap<const VarDecl *, SmallVector<Place, 0>> basePointers;
};

} // namespace

Place KernelWriter::findPlace(Expr *item, bool isImplicit) {
  Place place = locate(make, item);
  auto [way, origin] = getWay(place);
  if (origin->hasRoot)
    listed[origin->root].push_back(way);
  if (origin->root && origin != &place && !origin->path.empty() &&
      !origin->hasSubscript)
    basePointers[origin->root].push_back(*origin);
  if (!isImplicit || !origin->root)
    return place;
  // Sema has taken it from the region.
  Expr *object = objects.lookup(origin->root);
  Expr *outside =
      reroot(make.context, item, origin->root,
             object ? object : make.name(const_cast<VarDecl *>(origin->root)));
  if (outside)
    place = locate(make, outside);
  // A pointer that is passed by value stands for an empty section.
  if (!place.type->isPointerType() || getSlot(follow(make, place)) < 0)
    return place;
  Place target = follow(make, place);
  target.type = make.context.CharTy;
  target.dimensions.emplace_back(make.size(0), make.size(1));
  return target;
}

int64_t KernelWriter::getSlot(const Place &place) const {
  const Place &named = place.pointer ? *place.pointer : place;
  if (!named.hasRoot || named.pointer)
    return -1;
  for (auto [slot, capture] : llvm::enumerate(kernel->captures())) {
    if (capture.capturesVariableArrayType() ||
        named.root != (capture.capturesThis()
                           ? nullptr
                           : capture.getCapturedVar()->getCanonicalDecl()))
      continue;
    bool isPointer =
        capture.capturesVariableByCopy() && capture.getCapturedVar()
                                                ->getType()
                                                .getNonReferenceType()
                                                ->isPointerType();
    if (place.pointer ? isPointer : !capture.capturesVariableByCopy())
      return slot;
  }
  return -1;
}

template <typename Clause>
bool KernelWriter::isIn(const VarDecl *variable) const {
  for (const Clause *clause : target->getClausesOfKind<Clause>())
    if (getItems(clause).contains(variable) &&
        !(std::is_same_v<Clause, OMPMapClause> && clause->isImplicit() &&
          getClosure(variable->getType())))
      return true;
  return false;
}

/// An item has the whole, or a part, of what it leads to. If a clause names
/// parts of a variable, a callee gets only those, and their base pointers.
bool KernelWriter::needsItem(const Place &place) const {
  auto [way, origin] = getWay(place);
  auto isDirect = [](ArrayRef<const FieldDecl *> steps) {
    return llvm::none_of(steps, [](const FieldDecl *field) {
      return !field || field->getType()->isReferenceType();
    });
  };
  return llvm::none_of(listed.lookup(origin->root), [&](const Fields &item) {
    if (isPrefix(item, way))
      return isDirect(ArrayRef(way).drop_front(item.size()));
    return origin->root && !place.pointer && isPrefix(way, item) &&
           isDirect(ArrayRef(item).drop_front(way.size()));
  });
}

void KernelWriter::addUse(Expr *use, bool isAttached) {
  Place place = locate(make, use);
  if (needsItem(place))
    add(place, kImplicitToFrom, use);
  else if (!place.pointer)
    for (const Place &pointer : basePointers.lookup(place.root))
      if (isPrefix(place.path, pointer.path) && needsItem(pointer))
        add(pointer, MapOnlyPath, use);
  if (isAttached && use->getType()->isObjectPointerType())
    attach(follow(make, place));
  if (getClosure(use->getType()))
    addCaptures(use);
}

/// OpenMP attaches the pointers that are members of `this`. Any other that the
/// code goes through could only fault with the host's value.
void KernelWriter::addUses(ArrayRef<Stmt *> code, const VarDecl *root,
                           Expr *object) {
  llvm::SmallPtrSet<const Stmt *, 8> dereferenced;
  std::set<std::pair<Fields, bool>> seen;
  for (Stmt *part : code)
    forEachNode(part, [&](Stmt *node) {
      dereferenced.insert(getDereferenced(node));
      auto *source = dyn_cast<Expr>(node);
      Expr *use = source && !isa<ImplicitCastExpr, ParenExpr>(source)
                      ? reroot(make.context, source, root, object)
                      : nullptr;
      if (!use)
        return !isa<UnaryExprOrTypeTraitExpr>(node) ||
               cast<UnaryExprOrTypeTraitExpr>(node)
                   ->getTypeOfArgument()
                   ->isVariablyModifiedType();
      if (use == object && !root)
        use = UnaryOperator::Create(
            make.context, object, UO_Deref, object->getType()->getPointeeType(),
            VK_LValue, OK_Ordinary, make.location, /*CanOverflow=*/false, {});
      auto *member = dyn_cast<MemberExpr>(source);
      bool isAttached =
          dereferenced.contains(node) ||
          (member && isa<CXXThisExpr>(member->getBase()->IgnoreParenCasts()));
      if (seen.emplace(getWay(locate(make, use)).first, isAttached).second)
        addUse(use, isAttached);
      return false;
    });
}

void KernelWriter::addCaptures(Expr *closure) {
  ASTContext &context = make.context;
  CXXRecordDecl *type = getClosure(closure->getType());
  Stmt *body = type->getLambdaCallOperator()->getBody();
  for (auto [capture, field] : llvm::zip(type->captures(), type->fields())) {
    QualType held = field->getType().getNonReferenceType();
    // Clang asks for its size in the wrong function.
    if (capture.capturesVLAType() &&
        type->getNonClosureContext() !=
            cast<Decl>(make.owner)->getNonClosureContext())
      reportError(context, make.location,
                  "another function's lambda cannot bring an array of variable "
                  "length to the device; capture a pointer to its elements");
    if (capture.capturesVLAType() || held->isFunctionType())
      continue;
    Expr *member =
        MemberExpr::CreateImplicit(context, closure, /*IsArrow=*/false, field,
                                   held, VK_LValue, OK_Ordinary);
    if (capture.getCaptureKind() == LCK_This) {
      addUses(body, nullptr, make.load(member));
    } else if (capture.getCaptureKind() == LCK_StarThis) {
      addUses(body, nullptr,
              UnaryOperator::Create(context, member, UO_AddrOf,
                                    context.getPointerType(held), VK_PRValue,
                                    OK_Ordinary, make.location,
                                    /*CanOverflow=*/false, {}));
    } else {
      addUse(member, /*isAttached=*/true);
      if (auto *variable = dyn_cast<VarDecl>(capture.getCapturedVar());
          variable && held->isRecordType() && !getClosure(held))
        addUses(body, variable->getCanonicalDecl(), member);
    }
  }
}

void KernelWriter::run() {
  auto *outermost = cast<CapturedStmt>(target->getAssociatedStmt());
  for (auto [capture, value] :
       llvm::zip(outermost->captures(), outermost->capture_inits()))
    if (capture.capturesThis())
      objects[nullptr] = value;
    else if (capture.capturesVariable())
      objects[capture.getCapturedVar()->getCanonicalDecl()] = value;

  SmallVector<const VarDecl *> roots;
  for (auto [slot, capture] : llvm::enumerate(kernel->captures())) {
    if (capture.capturesThis())
      roots.push_back(nullptr);
    if (!capture.capturesVariable())
      continue;
    const VarDecl *variable = capture.getCapturedVar()->getCanonicalDecl();
    Expr *object = objects.lookup(variable);
    if (!object || isIn<OMPHasDeviceAddrClause>(variable) ||
        isIn<OMPPrivateClause>(variable))
      continue;
    // A deferred kernel must not read the variable later. A closure that cannot
    // change is as good as its copy, which needs no block.
    CXXRecordDecl *closure = getClosure(variable->getType());
    if (!isIn<OMPMapClause>(variable) && !object->getType()->isPointerType() &&
        (isIn<OMPFirstprivateClause>(variable) ||
         (closure && closure->getLambdaCallOperator()->isConst() &&
          !closure->hasMutableFields()))) {
      copied.insert(variable);
      call(kAddCopySymbol, {make.addressOf(object),
                            make.sizeOf(object->getType()), make.size(slot)});
    }
    if (object->getType()->isRecordType())
      roots.push_back(variable);
  }

  Stmts code{target->getRawStmt()};
  for (OMPClause *clause : target->clauses()) {
    addClause(clause);
    if (isa<OMPReductionClause>(clause))
      llvm::append_range(code, clause->children());
  }
  for (const VarDecl *root : roots)
    if (Expr *object = objects.lookup(root))
      addUses(code, root, object);
}

Stmts omp_simt::listKernelItems(Builder &make, Mappers &mappers, Expr *list,
                                OMPExecutableDirective *target) {
  KernelWriter writer(make, mappers, list, target);
  writer.isKernel = true;
  writer.run();
  return writer.statements;
}
