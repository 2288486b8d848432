// Host code that lists a construct's items for the runtime; see MapCalls.h.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_MAPITEMS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_MAPITEMS_H

#include "Builder.h"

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
  QualType objectType;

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

private:
  OMPDeclareMapperDecl *findDefault(QualType type) const;
  bool hasDefault(QualType type) const;
  bool hasInParts(const RecordDecl *record) const;
  Expr *define(const void *key, Builder::HelperBody body);

  Builder &make;
  /// While a function is being defined, the scope of the directive.
  DeclContext *inner = nullptr;
  ASTConsumer &generator;
  llvm::DenseMap<const void *, FunctionDecl *> functions;
};

class ItemWriter {
public:
  ItemWriter(Builder &make, Mappers &mappers, Expr *list)
      : make(make), mappers(mappers), list(list) {}
  virtual ~ItemWriter() = default;

  /// Adds the items of a `map`, `to` or `from` clause.
  void addClause(OMPClause *clause);
  /// Without a `mapper`, the default one applies. `source` gives the name.
  void add(Place place, int64_t flags, const Expr *source,
           OMPDeclareMapperDecl *mapper = nullptr);
  /// Only attaches the pointer of `place`, and the references before that.
  void attach(const Place &place);

  Stmts statements;
  /// In a mapper, its variable. That has no mapper, and its pointers get
  /// storage though only their targets are named.
  const VarDecl *element = nullptr;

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
  template <typename Clause>
  void addItems(Clause *clause, int64_t flags, Expr *iterators);

  Mappers &mappers;
  Expr *list;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_MAPITEMS_H
