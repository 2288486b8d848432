// `ptxas` blanks the `.loc` lines of the PTX that it keeps. It does keep two
// DWARF line tables, from machine code to PTX and to source; this joins them.

#include "Ptx/ByteReader.h"
#include "Ptx/Cubin.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include <map>

namespace omp_simt::sim {
namespace {

using Relocations = absl::flat_hash_map<uint64_t, uint64_t>;

// clang-format off
enum LineOpcode : uint8_t {
  Extended, Copy, AdvanceAddress, AdvanceLine, SetFile, SetColumn,
  AddConstantAddress = 8, AdvanceAddressFixed
};
enum ExtendedOpcode : uint8_t { EndSequence = 1, SetAddress, SetCaller = 0x90 };
// clang-format on

struct LineRow {
  uint64_t address = 0;
  syntax::SourcePosition position = {1, 1, 0};
  syntax::SourcePosition inlinedAt;
};

class LineTable {
public:
  LineTable(Text section, const Relocations &relocations)
      : relocations(relocations) {
    for (ByteReader units(section); !units.atEnd();) {
      uint64_t start = units.position();
      units.bytes(units.read<uint32_t>());
      ByteReader unit(section.substr(0, units.position()), start + 4);
      readUnit(unit);
    }
  }

  /// A row at line 0 ends a sequence.
  std::vector<LineRow> rows;
  std::vector<std::string> files;

private:
  void readFiles(ByteReader &header) {
    std::vector<Text> directories;
    for (Text name = header.string(); !name.empty(); name = header.string())
      directories.push_back(name);
    for (Text name = header.string(); !name.empty(); name = header.string()) {
      uint64_t directory = header.leb128() - 1;
      header.leb128();
      header.leb128();
      files.push_back(directory < directories.size() &&
                              !absl::StartsWith(name, "/")
                          ? absl::StrCat(directories[directory], "/", name)
                          : std::string(name));
    }
  }

  void emit() {
    rows.push_back(row);
    rows.back().position.file += firstFile;
  }

  void readExtended(ByteReader &unit) {
    uint64_t size = unit.leb128();
    auto base = relocations.find(unit.position() + 1);
    ByteReader operands(unit.bytes(size));
    auto opcode = operands.read<uint8_t>();
    if (opcode == EndSequence) {
      rows.push_back({row.address, {}, {}});
      row = {};
      firstRow = rows.size();
    } else if (opcode == SetAddress) {
      row.address = operands.read<uint64_t>() +
                    (base == relocations.end() ? 0 : base->second);
    } else if (opcode == SetCaller) {
      // NVIDIA's extension counts the rows of the sequence from one.
      uint64_t caller = operands.leb128() - 1;
      row.inlinedAt = caller < rows.size() - firstRow
                          ? rows[firstRow + caller].position
                          : syntax::SourcePosition();
    }
  }

  void readUnit(ByteReader &unit) {
    auto version = unit.read<uint16_t>();
    ByteReader header(unit.bytes(unit.read<uint32_t>()));
    auto instructionSize = header.read<uint8_t>();
    header.read<uint8_t>();
    auto lineBase = header.read<int8_t>();
    auto lineRange = header.read<uint8_t>();
    auto opcodeBase = header.read<uint8_t>();
    Text operandCounts = header.bytes(opcodeBase - 1);
    if (version > 3 || lineRange == 0 || !header.ok())
      return;
    firstFile = files.size();
    firstRow = rows.size();
    row = {};
    readFiles(header);

    auto advanceFor = [&](uint8_t opcode) {
      row.address += (opcode - opcodeBase) / lineRange * instructionSize;
    };
    while (!unit.atEnd()) {
      auto opcode = unit.read<uint8_t>();
      if (opcode >= opcodeBase) {
        advanceFor(opcode);
        row.position.line += lineBase + (opcode - opcodeBase) % lineRange;
        emit();
        continue;
      }
      switch (opcode) {
      case Extended:
        readExtended(unit);
        break;
      case Copy:
        emit();
        break;
      case AdvanceAddress:
        row.address += unit.leb128() * instructionSize;
        break;
      case AdvanceLine:
        row.position.line += unit.leb128(/*isSigned=*/true);
        break;
      case SetFile:
        row.position.file = unit.leb128();
        break;
      case SetColumn:
        row.position.column = unit.leb128();
        break;
      case AddConstantAddress:
        advanceFor(255);
        break;
      case AdvanceAddressFixed:
        row.address += unit.read<uint16_t>();
        break;
      default:
        for (int i = 0; i < operandCounts[opcode - 1]; ++i)
          unit.leb128();
      }
    }
  }

  const Relocations &relocations;
  LineRow row;
  uint32_t firstFile = 0;
  size_t firstRow = 0;
};

} // namespace

void restoreSourceLines(const Cubin &cubin, syntax::Module &module) {
  LineTable source(cubin.sourceLines, cubin.sourceRelocations);
  for (size_t i = 0; i < source.files.size(); ++i)
    module.files[i + 1] = source.files[i];
  std::map<uint64_t, const LineRow *> rowAtAddress;
  for (const LineRow &row : source.rows)
    rowAtAddress[row.address] = &row;

  absl::flat_hash_map<uint32_t, const LineRow *> rowOfPtxLine;
  LineTable ptx(cubin.ptxLines, cubin.ptxRelocations);
  for (const LineRow &row : ptx.rows)
    if (auto after = rowAtAddress.upper_bound(row.address);
        after != rowAtAddress.begin())
      rowOfPtxLine[row.position.line] = std::prev(after)->second;

  for (syntax::Function &function : module.functions) {
    for (syntax::Statement &statement : function.statements) {
      auto found = rowOfPtxLine.find(statement.line);
      if (found == rowOfPtxLine.end())
        continue;
      statement.source = found->second->position;
      statement.inlinedAt = found->second->inlinedAt;
    }
  }
}

} // namespace omp_simt::sim
