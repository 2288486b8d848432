// Ops that give a variable its storage.

#ifndef OMP_SIMT_DIALECT_SIMTMEMORYOPS_TD
#define OMP_SIMT_DIALECT_SIMTMEMORYOPS_TD

include "omp-simt/Dialect/SimtBase.td"

class Simt_AllocOp<string mnemonic> : Simt_Op<mnemonic> {
  let results = (outs Res<Simt_Pointer, "",
                          [MemAlloc<AutomaticAllocationScopeResource>]>:$result);
  let hasVerifier = 1;
}

def Simt_LaneAllocOp : Simt_AllocOp<"lane_alloc"> {
  let summary = "Memory that one lane alone can reach";
  let description = [{
    Registers, or else `.local` memory. In a simd region this is the per-lane
    allocation. Outside one, every lane keeps its own copy of the variable and
    makes every store to it.
  }];
  let arguments = (ins TypeAttr:$elem_type, I64Attr:$alignment);
  let assemblyFormat = "$elem_type `align` $alignment attr-dict";
}

def Simt_StackAllocOp : Simt_AllocOp<"stack_alloc"> {
  let summary = "Memory on the soft stack";
  let description = [{
    One object for whoever runs the op: a team, a thread or, in a simd region,
    a lane. Any lane of the block can reach it. It lasts until the region or
    function ends, or until `llvm.intr.stackrestore`. Overflow ends the kernel
    with a message.
  }];
  let arguments = (ins I64:$bytes, I64Attr:$alignment);
  let assemblyFormat = "$bytes `align` $alignment attr-dict";
}

#endif // OMP_SIMT_DIALECT_SIMTMEMORYOPS_TD
