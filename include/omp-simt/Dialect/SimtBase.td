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

    The dialect has two forms. In the *structured* form, `omp_simt.teams`,
    `omp_simt.parallel` and `omp_simt.simd` are regions, `omp_simt.for` is the
    lane-strided loop, and W is not chosen yet. `omp-simt-expand` makes the
    *flat* form from it: one control-flow graph, in which pairs of markers such
    as `omp_simt.simd_enter` and `omp_simt.simd_exit` stand for the regions.

    Outside simd regions all lanes of a group compute the same values. An op
    that tells lanes apart therefore belongs in a simd region of either form, or
    in the body of an `omp.simd`.

    A *convergent* op waits for every lane in its mask, and all of them must
    pass the same mask. The mask defaults to the whole group; in the body of a
    loop over lanes it defaults to the lanes that have an iteration in this
    round. Convergent ops are never merged, hoisted or duplicated. At width 1
    they fold away, as do the lane queries and the simd markers.

    A front end states what it knows in these attributes:

    | Attribute | On | Meaning |
    |---|---|---|
    | `omp_simt.kernel` | function | Its body is a target region, its arguments are the launch arguments. |
    | `omp_simt.lanes = W` | function | The group width. Chosen by the compiler where it is absent. |
    | `omp_simt.managed_launch` | kernel | Its launcher obeys the launch record, so the compiler may fix the block size. |
    | `omp_simt.takes_thread_limit` | kernel | Its launcher adds the target's `thread_limit` as a last argument. |
    | `omp_simt.private_prologue` | kernel, `omp.target` | The code before `teams` only makes private copies. |
    | `omp_simt.team_shared` | global | One uninitialized copy per team. |
    | `omp_simt.host_variable` | global | The host has this variable too, with a value of its own. |
    | `omp_simt.name = "x"` | symbol, `llvm.alloca` | Its name in the source. No library provides a function that has one. |
    | `omp_simt.disjoint` | `llvm.call` | What its arguments point to does not overlap. |
    | `omp_simt.last_iteration` | an op that gives an `i1` | That is true in no iteration but the last of the loop whose body has the op. |
    | `omp_simt.memory` | pointer parameter, global, `omp.map.info` | Level 0 is the memory at that address, and level n + 1 is what the pointers in level n point to on entry. What is written in the first `exclusive` levels is reached only through this variable; `llvm.noalias` says that of one level. The first `distinct` levels overlap none of another variable, but pointers may reach them. If level 0 is a descriptor that can always be read, `data`, `element_bytes`, `extents` and `strides` are the offsets of its pointer and its 64-bit fields, and no two of its elements overlap. |
    | `omp_simt.array` | `omp.declare_reduction` | The variable describes an array whose elements the recipe `element` combines, and a copy's are contiguous. `data`, `extents` and `strides` are the offsets of its pointer and of its 64-bit extents and byte strides, the fastest first. `shape` has the extents if all are constant. |
    | `omp_simt.fills` | `llvm.store` in such a recipe's initializer | It sets each element to the initial value of `element`. |

    TBAA types whose root's name starts with `omp_simt.effective_types` are C's:
    a load sees no store of a disjoint type, but a store may overwrite any.

    The passes record their decisions in these:

    | Attribute | On | Meaning |
    |---|---|---|
    | `omp_simt.target` | module | The machine: `warp_size`, `max_block_size`, `max_grid_threads`, `shared_bytes`, `global_address_space`, `shared_address_space`, `block_scope`, `device_scope`, and whether it has `independent_lanes`. What is left out is as on NVIDIA's GPUs. |
    | `omp_simt.stage` | module | How far it has been lowered: `"llvm"`, `"structured"`, `"flat"`, `"placed"`, `"uniform"` or `"nvvm"`. |
    | `omp_simt.conventions` | module | The versions of the stack and uniformity conventions that it was lowered for. |
    | `omp_simt.level` | function | Who calls this clone: `"team"`, `"thread"` or `"lane"`. |
    | `omp_simt.serial` | function | Its callers' parallel region has one thread. It is accepted on an OpenMP construct, where it says nothing new. |
    | `omp_simt.launch` | kernel | The launch record. |
    | `omp_simt.one_lane = "why"` | `omp_simt.for`, `omp.simd` | Its iterations must run one after another, for that reason. |
    | `omp_simt.memref = TYPE` | pointer parameter of a kernel | It is the aligned pointer of such a memref, whose offset, sizes and strides are the next parameters. |
    | `omp_simt.signature = TYPE` | kernel | Its function type before the memrefs were expanded, for launchers. |
    | `omp_simt.fallback` | `omp_simt.for` | It is the version that runs when a test finds that its arrays overlap, or that its nest is small. |
    | `omp_simt.short` | `omp_simt.for` | It has few iterations, so a single lane's loop is not worth unrolling. |
    | `omp_simt.version_of = @K` | kernel | It is a copy of K for another width, with its own iterations. A launch of K runs it first. |
    | `omp_simt.per_lane` | `llvm.alloca` | Each lane has a copy, and reads only what it has written there. |
    | `omp_simt.initial` | `llvm.load` | It gives what memory held at the launch, though a later store may overwrite that. |
    | `omp_simt.fresh` | `llvm.alloca`, `omp_simt.stack_alloc` | It needs new memory each time that it runs, although its size is constant. |
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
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

def Simt_Workers : I32BitEnumAttr<"Workers", "who shares the work", [
    I32BitEnumAttrCaseNone<"None", "none">,
    I32BitEnumAttrCaseBit<"Teams", 0, "teams">,
    I32BitEnumAttrCaseBit<"Threads", 1, "threads">,
    I32BitEnumAttrCaseBit<"Lanes", 2, "lanes">]> {
  let cppNamespace = "::mlir::omp_simt";
}

def Simt_Structured : NativeOpTrait<"Structured"> {
  let cppNamespace = "::mlir::omp_simt";
}

class Simt_StructuredOp<string mnemonic, list<Trait> traits = []>
    : Simt_Op<mnemonic, !listconcat(traits, [Simt_Structured])>;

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
  let hasVerifier = 1;
}

#endif // OMP_SIMT_DIALECT_SIMTBASE_TD
