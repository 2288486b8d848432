// Follows a list item from its variable to its storage.

#include "Definitions.h"
#include "MapItems.h"

using namespace omp_simt;

static Expr *toAddress(Builder &make, const Expr *pointer) {
  return make.cast(make.load(const_cast<Expr *>(pointer)),
                   make.context.VoidPtrTy, CK_BitCast);
}

static Place start(Expr *address, QualType type) {
  return {.address = address, .type = type, .base = address};
}

Place omp_simt::follow(Builder &make, const Place &pointer) {
  Place target =
      start(make.load(make.objectAt(pointer.address, make.context.VoidPtrTy)),
            pointer.type->getPointeeType());
  target.pointer = std::make_shared<Place>(pointer);
  return target;
}

/// What the value `pointer` points to.
static Place locateTarget(Builder &make, const Expr *pointer) {
  const Expr *origin = pointer->IgnoreParenCasts();
  bool isMoved = false;
  for (const BinaryOperator *sum;
       (sum = dyn_cast<BinaryOperator>(origin)) && sum->isAdditiveOp();
       isMoved = true)
    origin = (sum->getLHS()->getType()->isPointerType() ? sum->getLHS()
                                                        : sum->getRHS())
                 ->IgnoreParenCasts();
  auto *unary = dyn_cast<UnaryOperator>(origin);
  Place target;
  if (unary && unary->getOpcode() == UO_AddrOf)
    target = locate(make, unary->getSubExpr());
  else if (origin->isGLValue() && origin->getType()->isArrayType())
    target = locate(make, origin);
  else if (origin->isGLValue() && origin->getType()->isPointerType())
    target = follow(make, locate(make, origin));
  else
    target = start(toAddress(make, pointer), {});
  target.hasRoot |= isa<CXXThisExpr>(origin);
  target.hasSubscript |= isMoved;
  target.address = toAddress(make, pointer);
  target.type = pointer->getType()->getPointeeType();
  return target;
}

static Place locateMember(Builder &make, const MemberExpr *member,
                          const FieldDecl *field) {
  // A base class has its members in the derived object.
  const Expr *whole = member->getBase()->IgnoreParenBaseCasts();
  Place place =
      member->isArrow() ? locateTarget(make, whole) : locate(make, whole);
  if (!place.object)
    place.object = place.address;
  if (!place.hasSubscript)
    place.path.push_back(field);
  place.address = make.addBytes(
      member->isArrow() ? toAddress(make, member->getBase())
                        : make.addressOf(member->getBase()),
      make.size(
          make.context.toCharUnitsFromBits(make.context.getFieldOffset(field))
              .getQuantity()));
  place.type = member->getType();
  if (!field->getType()->isReferenceType())
    return place;
  place.type = make.context.getPointerType(place.type);
  Place target = follow(make, place);
  target.isReference = true;
  return target;
}

static Place locateSection(Builder &make, const ArraySectionExpr *section) {
  const Expr *base = section->getBase();
  Place place;
  if (auto *outer = dyn_cast<ArraySectionExpr>(base->IgnoreParens())) {
    place = locateSection(make, outer);
    if (const ArrayType *array = make.context.getAsArrayType(place.type)) {
      place.type = array->getElementType();
    } else {
      if (llvm::any_of(place.dimensions, [](auto dimension) {
            auto *count = dyn_cast<IntegerLiteral>(dimension.first);
            return !count || count->getValue() != 1;
          }))
        reportError(make.context, section->getExprLoc(),
                    "a section cannot lie behind several pointers; use an "
                    "'iterator', or a loop");
      place = follow(make, place);
    }
  } else {
    place = locateTarget(make, base);
  }
  auto read = [&](const Expr *value, int64_t otherwise) {
    return value ? make.toInteger(value, make.context.LongTy)
                 : make.size(otherwise);
  };
  Expr *bytes = make.sizeOf(place.type), *one = make.size(1);
  Expr *lower = read(section->getLowerBound(), 0),
       *stride = read(section->getStride(), 1),
       *count = read(section->getLength(), 1);
  if (!section->getLength() && section->getColonLocFirst().isValid()) {
    Expr *extent = make.binary(
        BO_Div, make.sizeOf(ArraySectionExpr::getBaseOriginalType(base)),
        bytes);
    count = make.binary(BO_Div,
                        make.binary(BO_Add, make.binary(BO_Sub, extent, lower),
                                    make.binary(BO_Sub, stride, one)),
                        stride);
  }
  place.address =
      make.addBytes(place.address, make.binary(BO_Mul, lower, bytes));
  place.dimensions.emplace_back(count, make.binary(BO_Mul, stride, bytes));
  place.hasSubscript = true;
  return place;
}

static Place locateShape(Builder &make, const OMPArrayShapingExpr *shape) {
  Place place = locateTarget(make, shape->getBase());
  Expr *count = make.size(1);
  for (const Expr *extent : shape->getDimensions())
    count =
        make.binary(BO_Mul, count, make.toInteger(extent, make.context.LongTy));
  place.dimensions.emplace_back(count, make.sizeOf(place.type));
  place.hasSubscript = true;
  return place;
}

Place omp_simt::locate(Builder &make, const Expr *item) {
  item = item->IgnoreParenImpCasts();
  if (auto *section = dyn_cast<ArraySectionExpr>(item))
    return locateSection(make, section);
  if (auto *shape = dyn_cast<OMPArrayShapingExpr>(item))
    return locateShape(make, shape);
  if (auto *member = dyn_cast<MemberExpr>(item))
    if (auto *field = dyn_cast<FieldDecl>(member->getMemberDecl()))
      return locateMember(make, member, field);
  if (auto *unary = dyn_cast<UnaryOperator>(item);
      unary && unary->getOpcode() == UO_Deref)
    return locateTarget(make, unary->getSubExpr());
  Expr *address = make.addressOf(const_cast<Expr *>(item));
  if (auto *element = dyn_cast<ArraySubscriptExpr>(item);
      element && element->getBase()->getType()->isPointerType()) {
    Place place = locateTarget(make, element->getBase());
    place.address = address;
    // `this[0]` is the object itself.
    place.hasSubscript = !isa<CXXThisExpr>(element->getBase());
    return place;
  }
  Place place = start(address, item->getType());
  if (VarDecl *variable = getVariable(item)) {
    place.root = variable->getCanonicalDecl();
    place.hasRoot = true;
  }
  return place;
}
