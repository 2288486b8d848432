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
  if (record->isUnion())
    return parts;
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

void Mappers::noteBlock(CompoundStmt *block) {
  for (Stmt *statement : block->body())
    if (auto *list = dyn_cast<DeclStmt>(statement);
        list && isa<OMPDeclareMapperDecl>(*list->decl_begin()))
      scopeEnds[*list->decl_begin()] = block->getEndLoc();
}

bool Mappers::isVisible(OMPDeclareMapperDecl *mapper) const {
  SourceManager &sources = make.context.getSourceManager();
  SourceLocation end = scopeEnds.lookup(mapper);
  if (mapper->getLocation().isInvalid() ||
      (end.isValid() && sources.isBeforeInTranslationUnit(end, make.location)))
    return false;
  // A template sees what precedes its instantiation.
  auto *function = dyn_cast_if_present<FunctionDecl>(
      cast<Decl>(inner ? inner : make.owner)->getNonClosureContext());
  return !sources.isBeforeInTranslationUnit(make.location,
                                            mapper->getLocation()) ||
         mapper->getDeclContext()->isRecord() ||
         (end.isInvalid() && function && function->isTemplateInstantiation());
}

OMPDeclareMapperDecl *Mappers::findIn(DeclContext *scope, QualType type) const {
  DeclarationName name(&make.context.Idents.get("default"));
  SmallVector<Decl *> candidates;
  if (scope->isFunctionOrMethod())
    llvm::append_range(candidates, scope->decls());
  else if (scope->isLookupContext())
    llvm::append_range(candidates, scope->lookup(name));
  if (scope->isFileContext())
    for (UsingDirectiveDecl *directive : scope->using_directives())
      llvm::append_range(candidates,
                         directive->getNominatedNamespace()->lookup(name));
  for (Decl *each : llvm::reverse(candidates))
    if (auto *mapper = dyn_cast<OMPDeclareMapperDecl>(each);
        mapper && mapper->getDeclName() == name && isVisible(mapper) &&
        make.context.hasSameUnqualifiedType(mapper->getType(), type))
      return mapper;
  return nullptr;
}

/// In the scopes around the directive, and then in those of the type.
OMPDeclareMapperDecl *Mappers::findDefault(QualType type) const {
  for (DeclContext *scope :
       {inner ? inner : make.owner,
        static_cast<DeclContext *>(type->getAsRecordDecl())})
    for (; scope; scope = scope->getParent())
      if (OMPDeclareMapperDecl *mapper = findIn(scope, type))
        return mapper;
  return nullptr;
}

void Mappers::findAll(QualType type, Key &found) const {
  type = make.context.getBaseElementType(type);
  RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->isCompleteDefinition())
    return;
  if (OMPDeclareMapperDecl *mapper = findDefault(type))
    return found.push_back(mapper);
  for (auto [offset, part] : getParts(record))
    findAll(part, found);
}

Expr *Mappers::define(const Key &key, Builder::HelperBody body) {
  // A mapper may lead to itself.
  if (auto known = functions.find(key); known != functions.end())
    return make.pointerTo(known->second);
  FunctionDecl *function = functions[key] = make.declareHelper();
  llvm::SaveAndRestore around(inner, inner ? inner : make.owner);
  make.defineHelper(function, body);
  generator.HandleTopLevelDecl(DeclGroupRef(function));
  return make.pointerTo(function);
}

Expr *Mappers::get(OMPDeclareMapperDecl *mapper) {
  llvm::SaveAndRestore scope(inner, mapper->getDeclContext());
  llvm::SaveAndRestore place(make.location, mapper->getLocation());
  return define({mapper}, [&](Expr *list, Expr *element) {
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
  type = make.context.getBaseElementType(type);
  if (!type->isRecordType())
    return nullptr;
  OMPDeclareMapperDecl *mapper = findDefault(type);
  return mapper ? get(mapper) : getForParts(type);
}

Expr *Mappers::getForParts(QualType type) {
  RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->isCompleteDefinition())
    return nullptr;
  Key key{record};
  for (auto [offset, part] : getParts(record))
    findAll(part, key);
  if (key.size() == 1)
    return nullptr;
  ASTContext &context = make.context;
  return define(key, [&](Expr *list, Expr *element) {
    ItemWriter writer(make, *this, list);
    int64_t done = 0;
    auto addPart = [&](int64_t offset, QualType part, int64_t count) {
      Expr *address = make.addBytes(element, make.size(offset));
      writer.add({.address = address,
                  .type = part,
                  .dimensions = {{make.size(count), make.sizeOf(part)}},
                  .base = element,
                  .object = element},
                 MapTo | MapFrom, nullptr);
    };
    auto addBytesUpTo = [&](int64_t end) {
      if (end > done)
        addPart(done, context.CharTy, end - done);
    };
    for (auto [offset, part] : getParts(record))
      if (getDefault(part)) {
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
