// Defines the C library's complex functions, which libdevice lacks.

#include "Libdevice.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

/// Complex arithmetic in one precision.
class ComplexBuilder {
public:
  ComplexBuilder(ImplicitLocOpBuilder &builder, Type element)
      : builder(builder), type(ComplexType::get(element)) {}

  Value make(Value re, Value im) {
    return complex::CreateOp::create(builder, type, re, im);
  }
  Value re(Value z) { return complex::ReOp::create(builder, z); }
  Value im(Value z) { return complex::ImOp::create(builder, z); }

  /// The function `name` of `z`, or null if there is none of that name.
  Value apply(StringRef name, Value z);
  Value apply(StringRef name, Value z, Value w);

private:
  template <typename Op, typename... Values> Value op(Values... operands) {
    return Op::create(builder, operands...);
  }
  Value real(double value) {
    return arith::ConstantOp::create(
        builder, builder.getFloatAttr(type.getElementType(), value));
  }
  Value shift(Value z, double by) {
    return make(op<arith::AddFOp>(re(z), real(by)), im(z));
  }
  Value timesI(Value z) { return make(op<arith::NegFOp>(im(z)), re(z)); }
  Value overI(Value z) { return make(im(z), op<arith::NegFOp>(re(z))); }
  /// `a * b + sign * c * d`.
  Value cross(Value a, Value b, double sign, Value c, Value d) {
    return op<arith::AddFOp>(
        op<arith::MulFOp>(a, b),
        op<arith::MulFOp>(real(sign), op<arith::MulFOp>(c, d)));
  }
  Value compare(arith::CmpFPredicate predicate, Value x, double y) {
    return op<arith::CmpFOp>(predicate, x, real(y));
  }
  Value sqrt(Value z);
  Value inverseCircular(StringRef name, Value z);
  Value atanh(Value z);

  ImplicitLocOpBuilder &builder;
  ComplexType type;
};

} // namespace

/// The smaller part is a quotient, so it has no cancellation. MLIR's polar form
/// gives -1 a root with a real part.
Value ComplexBuilder::sqrt(Value z) {
  using Predicate = arith::CmpFPredicate;
  Value x = re(z), y = im(z), height = op<math::AbsFOp>(y);
  auto half = [&](Value value) { return op<arith::MulFOp>(value, real(0.5)); };
  Value larger =
      op<arith::SelectOp>(compare(Predicate::OEQ, height, INFINITY), height,
                          op<math::SqrtOp>(op<arith::AddFOp>(
                              op<complex::AbsOp>(make(half(x), half(y))),
                              half(op<math::AbsFOp>(x)))));
  Value smaller = op<arith::SelectOp>(
      op<arith::OrIOp>(compare(Predicate::OEQ, larger, 0),
                       compare(Predicate::OEQ, height, INFINITY)),
      height, op<arith::DivFOp>(half(height), larger));
  Value isLeft = compare(Predicate::OLT, x, 0);
  return make(
      op<arith::SelectOp>(isLeft, smaller, larger),
      op<math::CopySignOp>(op<arith::SelectOp>(isLeft, larger, smaller), y));
}

/// Kahan's formulas, which keep their accuracy near the branch points.
Value ComplexBuilder::inverseCircular(StringRef name, Value z) {
  Value above = sqrt(shift(z, 1));
  Value below =
      sqrt(name == "cacosh" ? shift(z, -1) : shift(op<complex::NegOp>(z), 1));
  auto twice = [&](Value x) { return op<arith::AddFOp>(x, x); };
  if (name == "cacosh")
    return make(
        op<math::AsinhOp>(cross(re(below), re(above), 1, im(below), im(above))),
        twice(op<math::Atan2Op>(im(below), re(above))));
  if (name == "cacos")
    return make(twice(op<math::Atan2Op>(re(below), re(above))),
                op<math::AsinhOp>(
                    cross(re(above), im(below), -1, im(above), re(below))));
  return make(
      op<math::Atan2Op>(re(z),
                        cross(re(below), re(above), -1, im(below), im(above))),
      op<math::AsinhOp>(cross(re(below), im(above), -1, im(below), re(above))));
}

Value ComplexBuilder::atanh(Value z) {
  Value x = op<math::AbsFOp>(re(z)), y = im(z);
  Value below = op<arith::SubFOp>(real(1), x),
        above = op<arith::AddFOp>(real(1), x);
  Value distance = op<complex::AbsOp>(make(below, y));
  Value ratio = op<arith::DivFOp>(op<arith::DivFOp>(x, distance), distance);
  Value size = op<math::Log1pOp>(op<arith::MulFOp>(ratio, real(4)));
  Value angle =
      op<math::Atan2Op>(op<arith::AddFOp>(y, y), cross(below, above, -1, y, y));
  return make(op<math::CopySignOp>(op<arith::MulFOp>(size, real(0.25)), re(z)),
              op<arith::MulFOp>(angle, real(0.5)));
}

Value ComplexBuilder::apply(StringRef name, Value z) {
  if (name == "cabs")
    return op<complex::AbsOp>(z);
  if (name == "carg")
    return op<complex::AngleOp>(z);
  if (name == "csqrt")
    return sqrt(z);
  if (name == "cexp")
    return op<complex::ExpOp>(z);
  if (name == "clog")
    return op<complex::LogOp>(z);
  if (name == "csinh" || name == "ccosh") {
    Value odd = op<math::SinhOp>(re(z));
    Value even = op<math::CoshOp>(re(z));
    if (name == "ccosh")
      std::swap(odd, even);
    return make(op<arith::MulFOp>(odd, op<math::CosOp>(im(z))),
                op<arith::MulFOp>(even, op<math::SinOp>(im(z))));
  }
  if (name == "ctanh")
    return op<complex::TanhOp>(z);
  if (name == "catanh")
    return atanh(z);
  if (name == "casin" || name == "cacos" || name == "cacosh")
    return inverseCircular(name, z);
  if (name == "ccos")
    return apply("ccosh", timesI(z));
  if (name == "csin" || name == "ctan" || name == "catan")
    return overI(apply((name + "h").str(), timesI(z)));
  if (name == "casinh")
    return overI(apply("casin", timesI(z)));
  return {};
}

Value ComplexBuilder::apply(StringRef name, Value z, Value w) {
  if (name == "cpow")
    return complex::PowOp::create(builder, type, z, w);
  if (name == "__divdc3" || name == "__divsc3")
    return op<complex::DivOp>(z, w);
  if (name == "__muldc3" || name == "__mulsc3")
    return op<complex::MulOp>(z, w);
  return {};
}

/// Targets pass a complex number as two floats, a structure or a vector, or in
/// memory.
static void appendParts(ImplicitLocOpBuilder &builder, Value value,
                        SmallVectorImpl<Value> &parts) {
  auto structure = dyn_cast<LLVM::LLVMStructType>(value.getType());
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!structure && !vector)
    return parts.push_back(value);
  int64_t size = vector ? vector.getNumElements() : structure.getBody().size();
  for (int64_t index = 0; index < size; ++index) {
    if (structure)
      parts.push_back(LLVM::ExtractValueOp::create(builder, value, index));
    else
      parts.push_back(LLVM::ExtractElementOp::create(
          builder, value,
          LLVM::ConstantOp::create(builder, builder.getI32Type(), index)));
  }
}

/// Fills the entry block of `function`. Fails if its name or type is not that
/// of a complex function.
static LogicalResult buildBody(LLVM::LLVMFuncOp function,
                               ImplicitLocOpBuilder &builder) {
  SmallVector<Value> parts;
  for (auto [index, argument] : llvm::enumerate(function.getArguments())) {
    auto copied = function.getArgAttrOfType<TypeAttr>(
        index, LLVM::LLVMDialect::getByValAttrName());
    appendParts(builder,
                copied
                    ? LLVM::LoadOp::create(builder, copied.getValue(), argument)
                    : Value(argument),
                parts);
  }
  if ((parts.size() != 2 && parts.size() != 4) ||
      !llvm::all_equal(ValueRange(parts).getTypes()) ||
      !isa<Float32Type, Float64Type>(parts[0].getType()))
    return failure();

  Type element = parts[0].getType();
  StringRef name = function.getName();
  if (element.isF32() && !name.starts_with("__") && !name.consume_back("f"))
    return failure();
  ComplexBuilder complex(builder, element);
  Value z = complex.make(parts[0], parts[1]);
  Value value = parts.size() == 2
                    ? complex.apply(name, z)
                    : complex.apply(name, z, complex.make(parts[2], parts[3]));
  if (!value)
    return failure();

  Type type = function.getFunctionType().getReturnType();
  if (value.getType() != element) {
    bool isVector = type == VectorType::get(2, element);
    if (!isVector && type != LLVM::LLVMStructType::getLiteral(
                                 builder.getContext(), {element, element}))
      return failure();
    Value pair[] = {complex.re(value), complex.im(value)};
    value = LLVM::PoisonOp::create(builder, type);
    for (int64_t index : {0, 1}) {
      if (isVector)
        value = LLVM::InsertElementOp::create(
            builder, value, pair[index],
            LLVM::ConstantOp::create(builder, builder.getI32Type(), index));
      else
        value = LLVM::InsertValueOp::create(builder, value, pair[index], index);
    }
  }
  LLVM::ReturnOp::create(builder, value);
  return success(value.getType() == type);
}

void mlir::omp_simt::defineComplexFunctions(ModuleOp module) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    StringRef name = function.getName();
    if (!function.isExternal() ||
        !(name.starts_with("c") || name.ends_with("c3")))
      continue;
    ImplicitLocOpBuilder builder(function.getLoc(), module.getContext());
    builder.setInsertionPointToStart(function.addEntryBlock(builder));
    if (failed(buildBody(function, builder))) {
      function.eraseBody();
      continue;
    }
    function.setLinkage(LLVM::Linkage::Internal);
    if (function.getOps<LLVM::LoadOp>().empty())
      markPure(function);
  }
}
