// Finds the decoding function of a statement.

#include "Instructions/Opcodes.h"

#include "Program/Decoder.h"

#include "absl/strings/str_cat.h"

namespace omp_simt::sim {

/// The opcodes of the PTX ISA that the simulator leaves out.
constexpr std::array kNotSimulated = {"applypriority",
                                      "clusterlaunchcontrol",
                                      "cp",
                                      "createpolicy",
                                      "discard",
                                      "getctarank",
                                      "griddepcontrol",
                                      "istypep",
                                      "ldmatrix",
                                      "mapa",
                                      "mbarrier",
                                      "mma",
                                      "movmatrix",
                                      "multimem",
                                      "setmaxnreg",
                                      "stmatrix",
                                      "suld",
                                      "suq",
                                      "sured",
                                      "sust",
                                      "tcgen05",
                                      "tensormap",
                                      "tex",
                                      "tld4",
                                      "txq",
                                      "vmad",
                                      "vset",
                                      "vset2",
                                      "vset4",
                                      "vshl",
                                      "vshr",
                                      "wgmma",
                                      "wmma"};

const OpcodeTable &OpcodeTable::get() {
  // Never destroyed: programs load modules in their own destructors too.
  static const OpcodeTable *const table = [] {
    auto *filled = new OpcodeTable;
    for (auto add : {addIntegerOpcodes, addPackedIntegerOpcodes, addBitOpcodes,
                     addFloatOpcodes, addComparisonOpcodes,
                     addConversionOpcodes, addMoveOpcodes, addMemoryOpcodes,
                     addAtomicOpcodes, addWarpOpcodes, addControlOpcodes})
      add(*filled);
    return filled;
  }();
  return *table;
}

void OpcodeTable::decode(Decoder &decoder) const {
  const syntax::Statement &statement = decoder.statement;
  auto found = entries.find(statement.opcode);
  if (found == entries.end()) {
    if (std::ranges::count(kNotSimulated, statement.opcode) != 0)
      return decoder.unsupported("this instruction is not simulated");
    return decoder.fail("unknown instruction");
  }
  std::optional<Type> type;
  for (Text modifier : statement.modifiers)
    if (!type)
      type = parseType(modifier);
  for (const Entry &entry : found->second) {
    if (entry.types.empty())
      return entry.decode(decoder);
    if (type && entry.types.has(*type)) {
      decoder.inst.type = decoder.takeType(entry.types);
      return entry.decode(decoder);
    }
  }
  decoder.fail(type ? absl::StrCat("type .", nameOf(*type), " is not allowed")
                    : "a type is missing, or is not simulated");
}

} // namespace omp_simt::sim
