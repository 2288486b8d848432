// Builds calls to libdevice, and redirects calls of the C math library to it.

#include "Libdevice.h"

#include "omp-simt/Dialect/SimtAttributes.h"

using namespace mlir;
using namespace mlir::omp_simt;

Value mlir::omp_simt::mapScalars(OpBuilder &builder, Location loc, Type type,
                                 ValueRange operands,
                                 function_ref<Value(Type, ValueRange)> scalar) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  auto vector = dyn_cast<VectorType>(type);
  if (!array && !vector)
    return scalar(type, operands);

  Value result = LLVM::PoisonOp::create(builder, loc, type);
  int64_t size = array ? array.getNumElements() : vector.getNumElements();
  for (int64_t index = 0; index < size; ++index) {
    Value position = vector ? LLVM::ConstantOp::create(
                                  builder, loc, builder.getI32Type(), index)
                            : Value();
    auto parts = llvm::map_to_vector(operands, [&](Value operand) -> Value {
      if (operand.getType().isIntOrFloat())
        return operand;
      if (array)
        return LLVM::ExtractValueOp::create(builder, loc, operand, index);
      return LLVM::ExtractElementOp::create(builder, loc, operand, position);
    });
    Value part = mapScalars(
        builder, loc, array ? array.getElementType() : vector.getElementType(),
        parts, scalar);
    if (array)
      result = LLVM::InsertValueOp::create(builder, loc, result, part, index);
    else
      result =
          LLVM::InsertElementOp::create(builder, loc, result, part, position);
  }
  return result;
}

bool mlir::omp_simt::isLibdeviceType(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return isLibdeviceType(array.getElementType());
  return isa<BFloat16Type, Float16Type, Float32Type, Float64Type>(
      getElementTypeOrSelf(type));
}

void mlir::omp_simt::markPure(LLVM::LLVMFuncOp function) {
  constexpr auto kNone = LLVM::ModRefInfo::NoModRef;
  function.setMemoryEffectsAttr(LLVM::MemoryEffectsAttr::get(
      function.getContext(), kNone, kNone, kNone, kNone, kNone, kNone));
  function.setNoUnwind(true);
  function.setWillReturn(true);
}

/// Calls the pure function `name`, which is declared if need be.
static Value callPure(OpBuilder &builder, Location loc, const Twine &name,
                      Type type, ValueRange arguments) {
  auto module =
      builder.getInsertionBlock()->getParentOp()->getParentOfType<ModuleOp>();
  StringAttr symbol = builder.getStringAttr(name);
  auto functionType =
      LLVM::LLVMFunctionType::get(type, llvm::to_vector(arguments.getTypes()));
  if (!module.lookupSymbol(symbol)) {
    // A builder of its own, so that a rewriter does not track the declaration.
    auto top = OpBuilder::atBlockBegin(module.getBody());
    markPure(LLVM::LLVMFuncOp::create(top, loc, symbol, functionType));
  }
  auto call =
      LLVM::CallOp::create(builder, loc, functionType, symbol, arguments);
  constexpr auto kNone = LLVM::ModRefInfo::NoModRef;
  call.setMemoryEffectsAttr(LLVM::MemoryEffectsAttr::get(
      builder.getContext(), kNone, kNone, kNone, kNone, kNone, kNone));
  return call.getResult();
}

static bool hasFastVariant(StringRef name) {
  return llvm::is_contained(
      {"cos", "exp", "exp10", "log", "log10", "log2", "sin", "tan"}, name);
}

Value mlir::omp_simt::callLibdevice(OpBuilder &builder, Location loc,
                                    StringRef name, Type type,
                                    ValueRange operands, bool approximate) {
  Type f32 = builder.getF32Type();
  auto isHalf = llvm::IsaPred<BFloat16Type, Float16Type>;
  return mapScalars(
      builder, loc, type, operands, [&](Type scalar, ValueRange parts) {
        auto arguments = llvm::map_to_vector(parts, [&](Value part) -> Value {
          if (isHalf(part.getType()))
            return LLVM::FPExtOp::create(builder, loc, f32, part);
          return part;
        });
        bool single = llvm::is_contained(ValueRange(arguments).getTypes(), f32);
        bool fast = single && approximate && hasFastVariant(name);
        Value result = callPure(builder, loc,
                                kLibdevicePrefix + (fast ? "fast_" : "") +
                                    name + (single ? "f" : ""),
                                isHalf(scalar) ? f32 : scalar, arguments);
        if (isHalf(scalar))
          result = LLVM::FPTruncOp::create(builder, loc, scalar, result);
        return result;
      });
}

/// The result and parameters of a C function: `f` is its float type, `i` an
/// `int` and `l` a 64-bit integer. Empty if libdevice lacks the function.
static StringRef getSignature(StringRef name) {
  return StringSwitch<StringRef>(name)
      .Cases({"acos",  "acosh", "asin",   "asinh", "atan",  "atanh",
              "cbrt",  "ceil",  "cos",    "cosh",  "cospi", "erf",
              "erfc",  "erfcx", "erfinv", "exp",   "exp10", "exp2",
              "expm1", "fabs",  "floor",  "j0",    "j1",    "lgamma",
              "log",   "log10", "log1p",  "log2",  "logb",  "nearbyint",
              "rint",  "round", "sin",    "sinh",  "sinpi", "sqrt",
              "tan",   "tanh",  "tgamma", "trunc", "y0",    "y1"},
             "ff")
      .Cases({"atan2", "copysign", "fdim", "fmax", "fmin", "fmod", "hypot",
              "nextafter", "pow", "remainder"},
             "fff")
      .Case("fma", "ffff")
      .Cases({"ldexp", "scalbn"}, "ffi")
      .Cases({"jn", "yn"}, "fif")
      .Case("ilogb", "if")
      .Cases({"llrint", "llround"}, "lf")
      .Default("");
}

static bool hasSignature(LLVM::LLVMFunctionType type, StringRef signature,
                         unsigned floatWidth) {
  SmallVector<Type> types{type.getReturnType()};
  llvm::append_range(types, type.getParams());
  return !type.isVarArg() &&
         llvm::equal(types, signature, [&](Type actual, char code) {
           if (code == 'f')
             return floatWidth == 32 ? actual.isF32() : actual.isF64();
           return actual.isInteger(code == 'i' ? 32 : 64);
         });
}

/// The name of libdevice's function for a declaration, or the empty string.
static StringRef getLibmName(LLVM::LLVMFuncOp function) {
  StringRef name = function.getName();
  name.consume_front(kLibdevicePrefix);
  LLVM::LLVMFunctionType type = function.getFunctionType();
  if (hasSignature(type, getSignature(name), 64))
    return name;
  if (name.consume_back("f") && hasSignature(type, getSignature(name), 32))
    return name;
  return "";
}

void mlir::omp_simt::redirectLibmCalls(ModuleOp module) {
  DenseMap<StringRef, StringRef> libmNames;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    StringRef name = function.isExternal() ? getLibmName(function) : "";
    if (name.empty())
      continue;
    markPure(function);
    if (!function.getName().starts_with(kLibdevicePrefix))
      libmNames[function.getName()] = name;
  }
  if (libmNames.empty())
    return;

  IRRewriter rewriter(module.getContext());
  module.walk([&](LLVM::CallOp call) {
    StringRef name = libmNames.lookup(call.getCallee().value_or(""));
    if (name.empty())
      return;
    rewriter.setInsertionPoint(call);
    bool approximate =
        bitEnumContainsAll(call.getFastmathFlags(), LLVM::FastmathFlags::afn);
    rewriter.replaceOp(call, callLibdevice(rewriter, call.getLoc(), name,
                                           call.getResult().getType(),
                                           call.getArgOperands(), approximate));
  });
  // A pointer to one needs a body to point to.
  SymbolTableCollection symbols;
  SetVector<LLVM::LLVMFuncOp> pointedTo;
  module.walk([&](LLVM::AddressOfOp address) {
    if (libmNames.contains(address.getGlobalName()))
      pointedTo.insert(address.getFunction(symbols));
  });
  for (LLVM::LLVMFuncOp function : pointedTo) {
    function.setLinkage(LLVM::Linkage::Internal);
    function.setPrivate();
    rewriter.setInsertionPointToStart(function.addEntryBlock(rewriter));
    LLVM::ReturnOp::create(
        rewriter, function.getLoc(),
        callLibdevice(rewriter, function.getLoc(),
                      libmNames[function.getName()],
                      function.getFunctionType().getReturnType(),
                      function.getArguments(), /*approximate=*/false));
  }
}
