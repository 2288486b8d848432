// What one C construct does with its items on a device.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_TRANSFER_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_TRANSFER_H

#include "Attachments.h"
#include "ItemList.h"

#include <optional>

namespace omp_simt {

class Transfer : public ItemList {
public:
  using ItemList::ItemList;
  using Location = const omptarget::SourceLocation *;

  /// The one that is among these map entries, if any.
  static Transfer *find(uint32_t count, void *const *bases,
                        const int64_t *sizes);

  /// It comes first.
  void setDevice(int number) { device.emplace(number); }
  std::optional<DeviceData> getDevice() const { return device; }

  void enter(Location location);
  void exit(Location location);
  void update(Location location);

  /// The entries for libomptarget in place of the compiler's `arguments`.
  MapArrays describeLaunch(const omptarget::KernelArguments &arguments);
  /// Whether this must live, and go on, until the kernel has ended.
  bool waitsForKernel() const { return hasPointers || !copies.empty(); }
  /// Calls `launch`, around which the data is mapped if it has attached
  /// pointers.
  void around(Location location, absl::FunctionRef<void()> launch);

private:
  bool isPresent(const void *address) const;
  void addDefaultMaps(const omptarget::KernelArguments &arguments);
  void settlePieces();
  void selectAttachments();
  std::vector<Piece> prepareCopiesIn(Attachments &attached);
  BlockEntries describe(std::vector<Piece> parts);
  char *findAnchor(char *pointer, const BlockEntries &own) const;
  Copy *findCopy(char *address);
  void attachOne(Attachments &attached, const Attachment &attachment,
                 char *value, bool isNew);

  std::optional<DeviceData> device;
  /// Whether pointers are attached in the pieces, or are to be.
  bool hasPointers = false;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_TRANSFER_H
