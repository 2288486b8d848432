// Host code that lists a construct's items for the runtime; see MapCalls.h.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_MAPITEMS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_MAPITEMS_H

#include "Builder.h"

#include <map>

namespace omp_simt {

using Fields = SmallVector<const FieldDecl *, 2>;

/// Where the storage of an item is. Its addresses are of type `void *`.
struct Place {
  /// The first element.
  Expr *address = nullptr;
  QualType type;
  /// From the outside in: a count, and a stride in bytes.
  SmallVector<std::pair<Expr *, Expr *>, 1> dimensions;

  /// The start of the variable that it lies in, or the value of the last
  /// pointer or reference on the way to it.
  Expr *base = nullptr;
  /// That pointer, if it has storage.
  std::shared_ptr<Place> pointer;
  bool isReference = false;
  /// The outermost structure around it, behind that pointer.
  Expr *object = nullptr;

  /// The variable that the way starts at, or null for `this`.
  const VarDecl *root = nullptr;
  bool hasRoot = false;
  /// The members that follow `base`, up to the first subscript.
  Fields path;
  bool hasSubscript = false;
};

/// Finds the place of the list item `item`.
Place locate(Builder &make, const Expr *item);
/// What the pointer at `pointer` points to.
Place follow(Builder &make, const Place &pointer);

/// The functions that stand for mappers, one for each in a file.
class Mappers {
public:
  Mappers(Builder &make, ASTConsumer &generator)
      : make(make), generator(generator) {}

  /// Null if no default mapper applies to `type` or to a part of it.
  Expr *getDefault(QualType type);
  /// The same, but only for its parts.
  Expr *getForParts(QualType type);
  Expr *get(OMPDeclareMapperDecl *mapper);
  /// Notes the end of the scope of the mappers that `block` declares.
  void noteBlock(CompoundStmt *block);

private:
  using Key = std::vector<const Decl *>;

  bool isVisible(OMPDeclareMapperDecl *mapper) const;
  OMPDeclareMapperDecl *findIn(DeclContext *scope, QualType type) const;
  OMPDeclareMapperDecl *findDefault(QualType type) const;
  /// Appends those that apply to `type`, or else to its parts.
  void findAll(QualType type, Key &found) const;
  Expr *define(const Key &key, Builder::HelperBody body);

  Builder &make;
  /// While a function is being defined, the scope that it stands for.
  DeclContext *inner = nullptr;
  ASTConsumer &generator;
  std::map<Key, FunctionDecl *> functions;
  llvm::DenseMap<const Decl *, SourceLocation> scopeEnds;
};

class ItemWriter {
public:
  ItemWriter(Builder &make, Mappers &mappers, Expr *list)
      : make(make), mappers(mappers), list(list) {}
  virtual ~ItemWriter() = default;

  /// Adds the items of a `map`, `to` or `from` clause.
  void addClause(OMPClause *clause);
  /// `source` gives the name. `mapper` may be null.
  void add(Place place, int64_t flags, const Expr *source, Expr *mapper);
  /// The same with the default mapper.
  void add(const Place &place, int64_t flags, const Expr *source) {
    add(place, flags, source, mappers.getDefault(place.type));
  }
  /// Only attaches the pointer of `place`, and the references before that.
  void attach(const Place &place);

  Stmts statements;
  /// In a mapper, its variable. That has no mapper, and its pointers get
  /// storage though only their targets are named.
  const VarDecl *element = nullptr;
  bool isKernel = false;

protected:
  /// The kernel's parameter that points to `place`, or -1.
  virtual int64_t getSlot(const Place &place) const { return -1; }
  /// Whether `place` lies in a variable that the kernel gets a copy of.
  virtual bool isCopied(const Place &place) const { return false; }
  /// For an item of a clause.
  virtual Place findPlace(Expr *item, bool isImplicit) {
    return locate(make, item);
  }

  void call(const char *symbol, ArrayRef<Expr *> arguments);

  Builder &make;

private:
  Expr *findMapper(const Place &place, Expr *resolved);
  template <typename Clause>
  void addItems(Clause *clause, int64_t flags, Expr *iterators);

  Mappers &mappers;
  Expr *list;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_MAPITEMS_H
