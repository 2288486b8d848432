// The pointers that C's constructs have attached on one device.

#include "Attachments.h"

#include "OffloadRuntime/Libomptarget.h"

using namespace omp_simt;
using namespace omp_simt::omptarget;

Attachments::Attachments(DeviceData device) : device(device) {
  // Never destroyed: a program may map data while it exits.
  static auto &mutex = *new std::mutex;
  static auto &byDevice = *new std::map<int, std::map<char *, Target>>;
  lock = std::unique_lock(mutex);
  targets = &byDevice[device.getNumber()];
}

const Attachments::Target *Attachments::getTarget(char *pointer) const {
  auto found = targets->find(pointer);
  return found == targets->end() ? nullptr : &found->second;
}

bool Attachments::hasAny(Range range) const {
  return targets->lower_bound(range.begin) != targets->lower_bound(range.end);
}

std::vector<Range> Attachments::find(Range range) const {
  std::vector<Range> pointers;
  for (auto next = targets->lower_bound(range.begin);
       next != targets->end() && next->first < range.end; ++next)
    pointers.push_back(Range::at(next->first, sizeof(void *)));
  return pointers;
}

void Attachments::attach(char *pointer, Target target) {
  (*targets)[pointer] = target;
  omp_target_memcpy(device.translate(pointer),
                    static_cast<void *>(&target.value), sizeof(void *), 0, 0,
                    device.getNumber(), omp_get_num_devices());
}

void Attachments::forget(Range range) {
  targets->erase(targets->lower_bound(range.begin),
                 targets->lower_bound(range.end));
}

void Attachments::forgetDangling(Range range) {
  for (Range pointer : find(range))
    if (!device.translate(targets->at(pointer.begin).address))
      targets->erase(pointer.begin);
}
