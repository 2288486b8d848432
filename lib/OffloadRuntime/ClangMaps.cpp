// Makes libomptarget copy storage that has two entries in a construct, and
// leave constants alone.

#include "ClangMaps.h"

#include "AttachedPointers.h"

#include <algorithm>
#include <link.h>
#include <span>
#include <unordered_map>

using namespace omp_simt;
using namespace omp_simt::omptarget;

static constexpr int64_t kFrom = 0x2, kDirections = 0x3;
/// An object without a clause, or the variable of a combined target's
/// reduction.
static constexpr int64_t kImplicitObject =
    kMapIsImplicit | kMapIsParameter | kDirections;

static bool isPlain(int64_t type) {
  return (type & ~(kDirections | kMapIsImplicit | kMapIsParameter)) == 0;
}

static bool releasesBlock(int64_t type) {
  return !(type >> kMapMemberShift) &&
         !(type & (kMapIsAttachment | kMapIsPointerAndObject | kMapIsReturned));
}

static bool isReadOnly(void *address) {
  auto holds = [](dl_phdr_info *object, size_t, void *wanted) -> int {
    uintptr_t offset = reinterpret_cast<uintptr_t>(wanted) - object->dlpi_addr;
    return std::ranges::any_of(
        std::span(object->dlpi_phdr, object->dlpi_phnum), [&](auto &segment) {
          return (segment.p_type == PT_GNU_RELRO ||
                  (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))) &&
                 offset - segment.p_vaddr < segment.p_memsz;
        });
  };
  return dl_iterate_phdr(holds, address);
}

std::vector<int64_t> omp_simt::repairMapTypes(const KernelArguments &launch) {
  std::vector<int64_t> types;
  auto add = [&](uint32_t index, int64_t flags) {
    if (types.empty())
      types.assign(launch.types, launch.types + launch.count);
    types[index] |= flags;
  };
  for (uint32_t first = 0; first < launch.count; ++first) {
    int64_t type = launch.types[first];
    for (uint32_t second = first + 1; isPlain(type) && second < launch.count;
         ++second) {
      int64_t other = launch.types[second], bytes = launch.sizes[second];
      intptr_t offset = reinterpret_cast<intptr_t>(launch.pointers[second]) -
                        reinterpret_cast<intptr_t>(launch.pointers[first]);
      if (!isPlain(other) || bytes == 0 || offset < 0 ||
          offset + bytes > launch.sizes[first])
        continue;
      // A variable in two clauses, or a member of an object whose own entry
      // only allocates.
      if (bytes == launch.sizes[first] && !(other & kMapIsParameter))
        add(first, other & kDirections);
      else if (other == kImplicitObject && !(type & kDirections))
        add(second, int64_t{first + 1} << kMapMemberShift);
    }
  }
  // Clang maps a constant object `tofrom` if no clause names it.
  for (uint32_t index = 0; index < launch.count; ++index)
    if ((launch.types[index] & kMapIsImplicit) &&
        (launch.types[index] & kFrom) && isReadOnly(launch.pointers[index])) {
      add(index, 0);
      types[index] &= ~kFrom;
    }
  return types;
}

void omp_simt::repairCapturedThis(const KernelArguments &launch) {
  constexpr int64_t kCapture =
      kMapIsPointerAndObject | kMapIsLiteral | kMapIsImplicit;
  for (uint32_t index = 0; index < launch.count; ++index)
    if ((launch.types[index] & kCapture) == kCapture &&
        launch.pointers[index] == launch.bases[index])
      launch.pointers[index] = *static_cast<void **>(launch.bases[index]);
}

/// libomptarget frees a block at the first entry that lies in it, and copies
/// back no other. So those are first copied as members, which release nothing.
static void endData(const SourceLocation *location, int64_t device,
                    int32_t count, void **bases, void **pointers,
                    int64_t *sizes, int64_t *types, void **names,
                    void **mappers) {
  // The parts of a block are all equally far from their copies.
  std::unordered_map<intptr_t, std::vector<int32_t>> byDistance;
  for (int32_t i = 0; count > 1 && i < count; ++i)
    if (releasesBlock(types[i]) && !(mappers && mappers[i]))
      if (void *copy = omp_get_mapped_ptr(pointers[i], int(device)))
        byDistance[intptr_t(copy) - intptr_t(pointers[i])].push_back(i);
  std::vector<int32_t> repeated;
  for (auto &[distance, parts] : byDistance)
    // The last entry comes first.
    std::ranges::copy_if(std::span(parts).first(parts.size() - 1),
                         std::back_inserter(repeated),
                         [&](int32_t i) { return types[i] & kFrom; });
  if (repeated.empty())
    return __tgt_target_data_end_mapper(location, device, count, bases,
                                        pointers, sizes, types, names, mappers);
  auto extend = [&]<typename T>(T *entries) {
    std::vector<T> all(count + repeated.size());
    for (int32_t i = 0; entries && i < std::ssize(all); ++i)
      all[i] = entries[i < count ? i : repeated[i - count]];
    return all;
  };
  std::vector<int64_t> allTypes = extend(types);
  for (int64_t &type : std::span(allTypes).subspan(count))
    type |= int64_t{1} << kMapMemberShift;
  __tgt_target_data_end_mapper(location, device, int32_t(allTypes.size()),
                               extend(bases).data(), extend(pointers).data(),
                               extend(sizes).data(), allTypes.data(),
                               extend(names).data(), extend(mappers).data());
}

template <MapConstruct construct, DataFunction libomptarget,
          DataFunction onDevice = libomptarget>
static void move(const SourceLocation *location, int64_t device, int32_t count,
                 void **bases, void **pointers, int64_t *sizes, int64_t *types,
                 void **names, void **mappers) {
  int64_t number = device == kDefaultDevice ? omp_get_default_device() : device;
  if (number < 0 || number >= omp_get_num_devices())
    return libomptarget(location, device, count, bases, pointers, sizes, types,
                        names, mappers);
  keepingAttachedPointers(construct, int(number),
                          {.count = uint32_t(count),
                           .bases = bases,
                           .pointers = pointers,
                           .sizes = sizes,
                           .types = types,
                           .mappers = mappers},
                          [&] {
                            onDevice(location, number, count, bases, pointers,
                                     sizes, types, names, mappers);
                          });
}

/// A construct with `nowait` is a task by now, which may wait for its copies.
#define OMP_SIMT_DATA_FUNCTION(name, ...)                                      \
  extern "C" [[gnu::visibility("default")]] void name(                         \
      const SourceLocation *location, int64_t device, int32_t count,           \
      void **bases, void **pointers, int64_t *sizes, int64_t *types,           \
      void **names, void **mappers) {                                          \
    move<__VA_ARGS__>(location, device, count, bases, pointers, sizes, types,  \
                      names, mappers);                                         \
  }                                                                            \
  extern "C" [[gnu::visibility("default"), gnu::alias(#name)]]                 \
  DataFunction name##InTask;
OMP_SIMT_DATA_FUNCTION(ompSimtClangDataBegin, MapConstruct::Enter,
                       __tgt_target_data_begin_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtClangDataEnd, MapConstruct::Exit,
                       __tgt_target_data_end_mapper, endData)
OMP_SIMT_DATA_FUNCTION(ompSimtClangDataUpdate, MapConstruct::Update,
                       __tgt_target_data_update_mapper)
