// The table of opcodes. Each file of this directory adds one family to it.

#ifndef OMP_SIMT_SIMULATOR_INSTRUCTIONS_OPCODES_H
#define OMP_SIMT_SIMULATOR_INSTRUCTIONS_OPCODES_H

#include "Program/Program.h"

namespace omp_simt::sim {

class Decoder;

class OpcodeTable {
public:
  using DecodeFunction = void (*)(Decoder &);

  static const OpcodeTable &get();

  /// For statements whose first type is one of `types`. It is taken, and is in
  /// `inst.type`, before `decode` is called.
  void add(Text opcode, TypeSet types, DecodeFunction decode) {
    entries[opcode].push_back({types, decode});
  }
  void add(Text opcode, DecodeFunction decode) { add(opcode, {}, decode); }
  void decode(Decoder &decoder) const;

private:
  struct Entry {
    TypeSet types;
    DecodeFunction decode;
  };
  absl::flat_hash_map<Text, absl::InlinedVector<Entry, 2>> entries;
};

void addIntegerOpcodes(OpcodeTable &table);
void addPackedIntegerOpcodes(OpcodeTable &table);
void addBitOpcodes(OpcodeTable &table);
void addFloatOpcodes(OpcodeTable &table);
void addComparisonOpcodes(OpcodeTable &table);
void addConversionOpcodes(OpcodeTable &table);
void addMoveOpcodes(OpcodeTable &table);
void addMemoryOpcodes(OpcodeTable &table);
void addAtomicOpcodes(OpcodeTable &table);
void addWarpOpcodes(OpcodeTable &table);
void addControlOpcodes(OpcodeTable &table);

/// An uncounted instruction that reads `term`, if that is a special register.
std::optional<Instruction> makeSpecialRegisterRead(const syntax::Term &term);
/// An uncounted instruction that stores a row at `offset` in the frame.
Instruction makeSpill(Operand row, uint64_t offset);

/// `vprintf`, `malloc`, `free` and `__assertfail`, which the driver provides.
bool isSystemCall(Text name);
void buildSystemCall(Function &function);

enum class ExchangeKind : uint8_t { Shuffle, Ballot, Other };
ExchangeKind exchangeKindOf(const Instruction &inst);

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_INSTRUCTIONS_OPCODES_H
