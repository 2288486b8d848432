// Append and consume counters.

#ifndef OMP_SIMT_DIALECT_SIMTCOUNTEROPS_TD
#define OMP_SIMT_DIALECT_SIMTCOUNTEROPS_TD

include "omp-simt/Dialect/SimtBase.td"

class Simt_CounterOp<string mnemonic> : Simt_Op<mnemonic> {
  let arguments = (ins Arg<AnyTypeOf<[LLVM_AnyPointer,
                                      MemRefRankOf<[I32, I64], [0]>]>,
                           "the counter", [MemRead, MemWrite]>:$counter);
  let results = (outs AnyTypeOf<[I32, I64]>:$slot);
  let assemblyFormat = "$counter attr-dict `:` type($counter) `->` type($slot)";
  let hasVerifier = 1;
}

def Simt_AppendOp : Simt_CounterOp<"append"> {
  let summary = "Claims one slot of a buffer";
  let description = [{
    Adds one to the counter and returns its old value. The lanes of a warp that
    arrive together with the same counter share one atomic instruction. Which
    lane gets which slot is unspecified. Does not order other memory.
  }];
}

def Simt_ConsumeOp : Simt_CounterOp<"consume"> {
  let summary = "Releases one slot of a buffer";
  let description = [{
    Subtracts one from the counter and returns its new value; otherwise as
    `omp_simt.append`.
  }];
}

#endif // OMP_SIMT_DIALECT_SIMTCOUNTEROPS_TD
