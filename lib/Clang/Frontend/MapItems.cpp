// Makes the calls that list the items of a clause.

#include "MapItems.h"

#include "Definitions.h"
#include "omp-simt/OffloadRuntime/MapCalls.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace omp_simt;

void ItemWriter::call(const char *symbol, ArrayRef<Expr *> arguments) {
  Exprs all{list};
  llvm::append_range(all, arguments);
  statements.push_back(make.call(symbol, all, make.context.VoidTy));
}

/// In libomptarget's form.
static std::string describe(ASTContext &context, const Expr *item,
                            SourceLocation where) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (item)
    item->printPretty(stream, nullptr, context.getPrintingPolicy());
  PresumedLoc place = context.getSourceManager().getPresumedLoc(where);
  std::string file = place.getFilename();
  for (std::string *part : {&text, &file})
    std::ranges::replace(*part, ';', '?');
  return llvm::formatv(";{0};{1};{2};{3};;", text, file, place.getLine(),
                       place.getColumn());
}

static bool isLinked(const Place &place) {
  return place.root && OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(
                           place.root) == OMPDeclareTargetDeclAttr::MT_Link;
}

void ItemWriter::attach(const Place &place) {
  if (!place.pointer)
    return;
  const Place &pointer = *place.pointer;
  if (place.isReference || (element && pointer.root == element) ||
      isLinked(pointer))
    add(pointer, MapTo, nullptr);
  else if (pointer.object && !isKernel)
    add({.address = pointer.address,
         .type = pointer.type,
         .base = pointer.base,
         .object = pointer.object},
        MapTo | MapOnlyPath, nullptr);
  call(kAttachSymbol, {pointer.address, place.address});
}

void ItemWriter::add(Place place, int64_t flags, const Expr *source,
                     Expr *function) {
  if (isCopied(place))
    return;
  attach(place);
  ASTContext &context = make.context;
  // A mapper takes the elements of an array one by one.
  if (QualType scalar = context.getBaseElementType(place.type);
      function && place.type->isArrayType()) {
    place.dimensions.emplace_back(
        make.binary(BO_Div, make.sizeOf(place.type), make.sizeOf(scalar)),
        make.sizeOf(scalar));
    place.type = scalar;
  }
  // A flexible array lies beyond its structure's size.
  if (RecordDecl *record = place.type->getAsRecordDecl();
      !place.object && record && record->hasFlexibleArrayMember())
    place.object = place.address;
  if (place.object)
    call(kAddObjectSymbol, place.object);
  for (auto [count, stride] : place.dimensions)
    call(kAddDimensionSymbol, {count, stride});
  flags |= isLinked(place) ? MapIfLinked : 0;
  flags |= place.pointer || !source ? 0 : MapByName;
  // With unified memory, such a pointer is the host's, and cannot lead to a
  // copy.
  if (place.pointer && (place.pointer->object || place.pointer->pointer ||
                        place.pointer->hasSubscript))
    flags &= ~MapClose;
  bool hasSize = !place.type->isIncompleteType() || place.type->isVoidType();
  call(kAddItemSymbol,
       {place.address, hasSize ? make.sizeOf(place.type) : make.size(0),
        make.size(flags), place.base, make.size(getSlot(place)),
        make.text(describe(context, source, make.location)),
        function ? make.cast(function, context.VoidPtrTy, CK_BitCast)
                 : make.zero(context.VoidPtrTy)});
}

/// Runs `body` for each value of the iterators from `level` on.
static Stmts iterate(Builder &make, OMPIteratorExpr *iterators, unsigned level,
                     Stmts body) {
  if (!iterators || level == iterators->numOfIterators())
    return body;
  body = iterate(make, iterators, level + 1, body);
  OMPIteratorHelperData &helper = iterators->getHelper(level);
  // Those of a mapper were made in the scope around it.
  for (Decl *variable : {iterators->getIteratorDecl(level),
                         static_cast<Decl *>(helper.CounterVD)}) {
    variable->setDeclContext(make.owner);
    variable->invalidateCachedLinkage();
  }
  Expr *counter = make.name(helper.CounterVD);
  Stmt *loop = make.repeat(
      make.toInteger(helper.Upper, make.context.LongTy), [&](Expr *index) {
        return Stmts{make.binary(BO_Assign, counter,
                                 make.toInteger(index, counter->getType())),
                     helper.Update, make.block(body)};
      });
  return {make.declare(iterators->getIteratorDecl(level)),
          make.declare(helper.CounterVD), loop};
}

/// `resolved` names the mapper that Sema has found, if any.
Expr *ItemWriter::findMapper(const Place &place, Expr *resolved) {
  auto *mapper = dyn_cast_if_present<OMPDeclareMapperDecl>(
      resolved ? cast<DeclRefExpr>(resolved)->getDecl() : nullptr);
  QualType type = make.context.getBaseElementType(place.type);
  if (element && place.root == element && !place.object)
    return mappers.getForParts(type);
  // One without a location is Sema's own.
  if (mapper && mapper->getLocation().isValid() &&
      make.context.hasSameUnqualifiedType(mapper->getType(), type))
    return mappers.get(mapper);
  if (mapper && mapper->getName() != "default")
    reportError(
        make.context, resolved->getExprLoc(),
        "this mapper is for a base class; name that part of the object");
  // Sema finds none for an array of arrays, or a mapper's own type within it.
  return mappers.getDefault(type);
}

template <typename Clause>
void ItemWriter::addItems(Clause *clause, int64_t flags, Expr *iterators) {
  Stmts before = std::exchange(statements, {});
  for (auto [item, name] :
       llvm::zip(clause->varlist(), clause->mapperlists())) {
    // Sema adds the members that have mappers, which those of their objects
    // cover.
    if (auto *member = dyn_cast<MemberExpr>(item);
        member && isa<OpaqueValueExpr>(member->getBase()))
      continue;
    Place place = findPlace(item, flags & MapImplicit);
    add(place, flags, item, findMapper(place, name));
  }
  before.push_back(make.block(
      iterate(make,
              cast_if_present<OMPIteratorExpr>(
                  iterators ? iterators->IgnoreParenImpCasts() : nullptr),
              0, statements)));
  statements = before;
}

static int64_t readFlags(const OMPMapClause *clause) {
  int64_t flags = clause->isImplicit() ? MapImplicit : 0;
  OpenMPMapClauseKind kind = clause->getMapType();
  flags |= kind == OMPC_MAP_to || kind == OMPC_MAP_tofrom ? MapTo : 0;
  flags |= kind == OMPC_MAP_from || kind == OMPC_MAP_tofrom ? MapFrom : 0;
  flags |= kind == OMPC_MAP_delete ? MapDelete : 0;
  for (auto [modifier, flag] : {std::pair(OMPC_MAP_MODIFIER_always, MapAlways),
                                {OMPC_MAP_MODIFIER_close, MapClose},
                                {OMPC_MAP_MODIFIER_present, MapPresent},
                                {OMPC_MAP_MODIFIER_ompx_hold, MapHold}})
    if (llvm::is_contained(clause->getMapTypeModifiers(), modifier))
      flags |= flag;
  return flags;
}

void ItemWriter::addClause(OMPClause *clause) {
  auto addMotion = [&](auto *motion, int64_t flags) {
    if (llvm::is_contained(motion->getMotionModifiers(),
                           OMPC_MOTION_MODIFIER_present))
      flags |= MapPresent;
    addItems(motion, flags, motion->getIteratorModifier());
  };
  if (auto *map = dyn_cast<OMPMapClause>(clause))
    addItems(map, readFlags(map), map->getIteratorModifier());
  else if (auto *to = dyn_cast<OMPToClause>(clause))
    addMotion(to, MapTo);
  else if (auto *from = dyn_cast<OMPFromClause>(clause))
    addMotion(from, MapFrom);
}
