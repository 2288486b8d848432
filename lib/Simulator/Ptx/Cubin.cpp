// Reads the sections of a cubin.

#include "Ptx/Cubin.h"

#include "Ptx/ByteReader.h"

#include "absl/strings/match.h"

#include <algorithm>
#include <elf.h>

namespace omp_simt::sim {
namespace {

/// From this ABI version on, the architecture is the second byte of the flags.
constexpr uint8_t kShiftedFlagsAbi = 8;
constexpr uint8_t kSizedAttribute = 4;
constexpr uint8_t kRegisterCountAttribute = 0x2F;

struct Section {
  Elf64_Shdr header;
  Text name;
  Text data;
};

} // namespace

size_t sizeOfCubin(const char *image) {
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof(header));
  if (header.e_machine != EM_CUDA || header.e_ident[EI_CLASS] != ELFCLASS64)
    return sizeof(header);
  size_t size = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
  ByteReader table({image, size}, header.e_shoff);
  while (!table.atEnd())
    if (auto section = table.read<Elf64_Shdr>(); section.sh_type != SHT_NOBITS)
      size = std::max(size, section.sh_offset + section.sh_size);
  return std::max(size, sizeof(header));
}

static std::optional<std::vector<Section>>
readSections(Text image, const Elf64_Ehdr &header) {
  std::vector<Section> sections(header.e_shnum);
  ByteReader table(image, header.e_shoff);
  for (Section &section : sections) {
    section.header = table.read<Elf64_Shdr>();
    if (section.header.sh_type == SHT_NOBITS)
      continue;
    ByteReader reader(image, section.header.sh_offset);
    section.data = reader.bytes(section.header.sh_size);
    if (!reader.ok())
      return std::nullopt;
  }
  if (!table.ok() || header.e_shstrndx >= sections.size())
    return std::nullopt;
  for (Section &section : sections)
    section.name =
        ByteReader(sections[header.e_shstrndx].data, section.header.sh_name)
            .string();
  return sections;
}

static Text dataOf(const std::vector<Section> &sections, Text name) {
  auto found = std::ranges::find(sections, name, &Section::name);
  return found == sections.end() ? Text() : found->data;
}

static void readRegisterCounts(const std::vector<Section> &sections,
                               Cubin &cubin) {
  Text symbols = dataOf(sections, ".symtab");
  Text names = dataOf(sections, ".strtab");
  for (ByteReader info(dataOf(sections, ".nv.info")); !info.atEnd();) {
    auto format = info.read<uint8_t>();
    auto attribute = info.read<uint8_t>();
    auto size = info.read<uint16_t>();
    ByteReader value(info.bytes(format == kSizedAttribute ? size : 0));
    if (attribute != kRegisterCountAttribute)
      continue;
    auto symbol =
        ByteReader(symbols, value.read<uint32_t>() * sizeof(Elf64_Sym))
            .read<Elf64_Sym>();
    cubin.registersOfFunction[ByteReader(names, symbol.st_name).string()] =
        value.read<uint32_t>();
  }
}

static absl::flat_hash_map<uint64_t, uint64_t>
readRelocations(const std::vector<Section> &sections, const std::string &name) {
  absl::flat_hash_map<uint64_t, uint64_t> symbols;
  for (bool hasAddend : {false, true}) {
    ByteReader reader(dataOf(sections, (hasAddend ? ".rela" : ".rel") + name));
    while (!reader.atEnd()) {
      auto relocation = reader.read<Elf64_Rel>();
      uint64_t addend = hasAddend ? reader.read<uint64_t>() : 0;
      // As if each function had 4 GiB to itself.
      symbols[relocation.r_offset] =
          (ELF64_R_SYM(relocation.r_info) << 32) + addend;
    }
  }
  return symbols;
}

absl::StatusOr<Cubin> readCubin(Text image) {
  auto header = ByteReader(image).read<Elf64_Ehdr>();
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_CUDA)
    return absl::InvalidArgumentError("the image is not a 64-bit cubin");
  std::optional<std::vector<Section>> sections = readSections(image, header);
  if (!sections)
    return absl::InvalidArgumentError("the cubin is truncated or malformed");

  Cubin cubin;
  bool isShifted = header.e_ident[EI_ABIVERSION] >= kShiftedFlagsAbi;
  cubin.architecture = (header.e_flags >> (isShifted ? 8 : 0)) & 0xFF;
  for (const Section &section : *sections) {
    if (!absl::StartsWith(section.name, ".nv_debug_ptx_txt"))
      continue;
    if (!cubin.ptx.empty())
      return absl::UnimplementedError(
          "the cubin was linked from several modules; link their PTX instead");
    cubin.ptx = std::string(section.data);
  }
  if (cubin.ptx.empty())
    return absl::UnimplementedError(
        "the cubin carries no PTX; assemble it with 'ptxas -lineinfo'");
  std::ranges::replace(cubin.ptx, '\0', '\n');
  readRegisterCounts(*sections, cubin);
  cubin.sourceLines = std::string(dataOf(*sections, ".debug_line"));
  cubin.ptxLines = std::string(dataOf(*sections, ".nv_debug_line_sass"));
  cubin.sourceRelocations = readRelocations(*sections, ".debug_line");
  cubin.ptxRelocations = readRelocations(*sections, ".nv_debug_line_sass");
  return cubin;
}

} // namespace omp_simt::sim
