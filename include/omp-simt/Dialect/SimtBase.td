// The omp_simt dialect and what its ops share.

#ifndef OMP_SIMT_DIALECT_SIMTBASE_TD
#define OMP_SIMT_DIALECT_SIMTBASE_TD

include "mlir/Dialect/LLVMIR/LLVMOpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Simt_Dialect : Dialect {
  let name = "omp_simt";
  let cppNamespace = "::mlir::omp_simt";
  let summary = "OpenMP threads as groups of lanes";
  let description = [{
    An OpenMP team is a thread block, an OpenMP thread is a *group* of W
    neighbouring lanes of one warp, and a simd iteration runs on one lane.
    W is a power of two up to 32. Lane numbers, masks and ballots count from
    the group's first lane.

    Outside simd regions all lanes of a group compute the same values. An op
    that tells lanes apart therefore belongs in a simd region: in the body of
    an `omp.simd`, or between `omp_simt.simd_enter` and `omp_simt.simd_exit`.

    A *convergent* op waits for every lane in its mask, and all of them must
    pass the same mask. The mask defaults to the whole group; in the body of an
    `omp.simd` it defaults to the lanes that have an iteration in this round.
    Convergent ops are never merged, hoisted or duplicated. At width 1 they
    fold away, as do the lane queries and the simd markers.

    | Attribute | On | Meaning |
    |---|---|---|
    | `omp_simt.kernel` | function | Its body is a target region, its arguments are the launch arguments. |
    | `omp_simt.lanes = W` | function | The group width. Chosen by the compiler where it is absent. |
    | `omp_simt.managed_launch` | kernel | Its launcher obeys the launch record, so the compiler may fix the block size. |
    | `omp_simt.team_shared` | global | One uninitialized copy per team. |
    | `omp_simt.level` | function | Who calls this clone: `"team"`, `"thread"` or `"lane"`. |
    | `omp_simt.launch` | kernel | The launch record. |
    | `omp_simt.conventions` | module | The versions of the stack and uniformity conventions that it was lowered for. |
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
}

def Simt_Pointer : LLVM_PointerInAddressSpace<0>;

def Simt_Convergence : Resource<"::mlir::omp_simt::ConvergenceResource">;

// The write keeps CSE, LICM and speculation away from the op.
def Simt_Convergent
    : MemoryEffects<[MemRead<Simt_Convergence>, MemWrite<Simt_Convergence>]>;
def Simt_OrdersMemory : MemoryEffects<[MemRead, MemWrite]>;

def Simt_GroupOpInterface : OpInterface<"GroupOpInterface"> {
  let cppNamespace = "::mlir::omp_simt";
  let description = "An op that the lanes in a mask execute together.";
  let methods = [
    InterfaceMethod<"The mask, or null.",
                    "::mlir::TypedValue<::mlir::IntegerType>", "getMask">,
    InterfaceMethod<"The mask, to change it.", "::mlir::MutableOperandRange",
                    "getMaskMutable">,
  ];
}

class Simt_Op<string mnemonic, list<Trait> traits = []>
    : Op<Simt_Dialect, mnemonic, traits>;

class Simt_IndexOp<string mnemonic> : Simt_Op<mnemonic, [Pure]> {
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}

class Simt_GroupOp<string mnemonic, dag inputs, list<Trait> traits>
    : Simt_Op<mnemonic, !listconcat(traits, [Simt_GroupOpInterface])> {
  // `width` overrides the function's `omp_simt.lanes`.
  let arguments =
      !con(inputs, (ins Optional<I32>:$mask, OptionalAttr<I32Attr>:$width));
  string groupFormat = "(`mask` $mask^)? (`width` $width^)? attr-dict";
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

class Simt_MarkerOp<string mnemonic> : Simt_Op<mnemonic, [Simt_OrdersMemory]> {
  let assemblyFormat = "attr-dict";
}

#endif // OMP_SIMT_DIALECT_SIMTBASE_TD
