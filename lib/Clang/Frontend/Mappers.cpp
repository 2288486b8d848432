// A mapper becomes a function that lists the items of one element.

#include "MapItems.h"

#include "omp-simt/OffloadRuntime/MapCalls.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace omp_simt;

/// The bases and fields of `record` by their offsets, without references.
static std::multimap<int64_t, QualType> getParts(const RecordDecl *record) {
  ASTContext &context = record->getASTContext();
  const ASTRecordLayout &layout = context.getASTRecordLayout(record);
  std::multimap<int64_t, QualType> parts;
  if (auto *derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (!base.isVirtual())
        parts.emplace(
            layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl())
                .getQuantity(),
            base.getType());
  for (const FieldDecl *field : record->fields())
    if (!field->getType()->isReferenceType() &&
        !field->getType()->isIncompleteType())
      parts.emplace(context.toCharUnitsFromBits(context.getFieldOffset(field))
                        .getQuantity(),
                    field->getType());
  return parts;
}

/// In the scopes around the directive, and then in those of the type.
OMPDeclareMapperDecl *Mappers::findDefault(QualType type) const {
  ASTContext &context = make.context;
  DeclarationName name(&context.Idents.get("default"));
  for (DeclContext *scope :
       {inner ? inner : make.owner,
        static_cast<DeclContext *>(type->getAsRecordDecl())})
    for (; scope; scope = scope->getParent()) {
      SmallVector<Decl *> candidates;
      if (scope->isFunctionOrMethod())
        llvm::append_range(candidates,
                           llvm::reverse(llvm::to_vector(scope->decls())));
      else if (scope->isLookupContext())
        llvm::append_range(candidates, scope->lookup(name));
      for (Decl *each : candidates)
        if (auto *mapper = dyn_cast<OMPDeclareMapperDecl>(each);
            mapper && mapper->getDeclName() == name &&
            mapper->getLocation().isValid() && !mapper->isImplicit() &&
            context.hasSameUnqualifiedType(mapper->getType(), type) &&
            (!scope->isFunctionOrMethod() ||
             context.getSourceManager().isBeforeInTranslationUnit(
                 mapper->getLocation(), make.location)))
          return mapper;
    }
  return nullptr;
}

bool Mappers::hasDefault(QualType type) const {
  type = make.context.getBaseElementType(type);
  RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->isCompleteDefinition())
    return false;
  return findDefault(type) || hasInParts(record);
}

bool Mappers::hasInParts(const RecordDecl *record) const {
  return !record->isUnion() && llvm::any_of(getParts(record), [&](auto part) {
    return hasDefault(part.second);
  });
}

Expr *Mappers::define(const void *key, Builder::HelperBody body) {
  // A mapper may lead to itself.
  if (FunctionDecl *known = functions.lookup(key))
    return make.pointerTo(known);
  FunctionDecl *function = functions[key] = make.declareHelper();
  llvm::SaveAndRestore around(inner, inner ? inner : make.owner);
  make.defineHelper(function, body);
  generator.HandleTopLevelDecl(DeclGroupRef(function));
  return make.pointerTo(function);
}

Expr *Mappers::get(OMPDeclareMapperDecl *mapper) {
  return define(mapper, [&](Expr *list, Expr *element) {
    // The mapper's variable becomes a reference to the element.
    VarDecl *variable = getVariable(mapper->getMapperVarRef());
    variable->setType(make.context.getLValueReferenceType(mapper->getType()));
    variable->setInit(make.objectAt(element, mapper->getType()));
    ItemWriter writer(make, *this, list);
    writer.element = variable;
    writer.statements = {make.declare(variable)};
    for (OMPClause *clause : mapper->clauselists())
      writer.addClause(clause);
    return writer.statements;
  });
}

Expr *Mappers::getDefault(QualType type) {
  if (!hasDefault(type))
    return nullptr;
  type = make.context.getBaseElementType(type);
  OMPDeclareMapperDecl *mapper = findDefault(type);
  return mapper ? get(mapper) : getForParts(type);
}

Expr *Mappers::getForParts(QualType type) {
  if (!hasInParts(type->getAsRecordDecl()))
    return nullptr;
  ASTContext &context = make.context;
  return define(type->getAsRecordDecl(), [&](Expr *list, Expr *element) {
    ItemWriter writer(make, *this, list);
    int64_t done = 0;
    auto addPart = [&](int64_t offset, QualType part, int64_t count) {
      Expr *address = make.addBytes(element, make.size(offset));
      writer.add({.address = address,
                  .type = part,
                  .dimensions = {{make.size(count), make.sizeOf(part)}},
                  .base = element},
                 MapTo | MapFrom, nullptr);
    };
    auto addBytesUpTo = [&](int64_t end) {
      if (end > done)
        addPart(done, context.CharTy, end - done);
    };
    for (auto [offset, part] : getParts(type->getAsRecordDecl()))
      if (hasDefault(part)) {
        addBytesUpTo(offset);
        addPart(offset, part, 1);
        // What follows a base class may lie in its padding.
        done = offset +
               context.getTypeInfoDataSizeInChars(part).Width.getQuantity();
      }
    addBytesUpTo(context.getTypeSizeInChars(type).getQuantity());
    return writer.statements;
  });
}
