// Gives each launch of libomptarget the shape and the workspace that its kernel
// needs, and says so when a region runs on the host instead.

#include "CMapping/Transfer.h"
#include "Mapping/MapEntries.h"
#include "Plan.h"

#include "omp-simt/Runtime/StatusMacros.h"
#include "omp-simt/Runtime/WorkspacePool.h"

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace omp_simt;
using namespace omp_simt::omptarget;

static constexpr int32_t kStandardOutputUnit = 6;

[[noreturn]] static void fail(const std::string &message) {
  std::fprintf(stderr, "omp-simt: error: %s\n", message.c_str());
  if (gettid() == getpid())
    std::exit(EXIT_FAILURE);
  // The exit handlers would wait for this thread's task.
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

/// Says once why no region can be offloaded.
static void reportNoDevice() {
  static std::mutex mutex;
  static bool reported = false;
  std::lock_guard lock(mutex);
  if (std::exchange(reported, true) || offloadPolicyIs("disabled"))
    return;
  absl::Status status = Registry::get().explainNoDevice();
  std::string reason(status.message()), detail;
  if (Driver::meansNoGPU(status)) {
    size_t colon = reason.find(':');
    detail = absl::StrCat("  (", reason.substr(colon + 2), ")\n");
    reason.resize(colon);
  }
  std::fprintf(stderr,
               "omp-simt: %s%s. To use the simulator, run: simt-sim -- %s\n%s",
               reason.c_str(),
               offloadPolicyIs("mandatory")
                   ? ""
                   : ", so target regions fall back to the host",
               program_invocation_name, detail.c_str());
}

/// A clause comes first, then the setting of `OMP_NUM_TEAMS` and its like.
static uint32_t firstPositive(int32_t clause, int32_t setting) {
  return clause > 0 ? clause : std::max(setting, 0);
}

static LaunchRequest readRequest(const KernelArguments &arguments,
                                 const KernelRecord &record, uint32_t lanes) {
  int32_t threadSetting = omp_get_teams_thread_limit();
  LaunchRequest request{
      .teams = firstPositive(arguments.teams[0], omp_get_max_teams()),
      .threadLimit = firstPositive(arguments.threadLimit[0], threadSetting)};
  // The host's limit may be that of `num_threads`, which the setting bounds.
  if ((record.flags & KernelRecord::ObeysTeamsThreadLimit) && threadSetting > 0)
    request.threadLimit =
        std::min<uint32_t>(request.threadLimit, threadSetting);
  if (!request.threadLimit && record.threads)
    request.threadLimit = std::max(record.threads, kDefaultBlockSize / lanes);
  if (arguments.tripCount)
    request.tripCount = arguments.tripCount;
  return request;
}

namespace {

/// The arguments of a launch, with room for more.
class ExtendedArguments {
public:
  explicit ExtendedArguments(const KernelArguments &original)
      : arguments(original) {}

  void append(uint64_t value) {
    append(arguments.bases, bases, reinterpret_cast<void *>(value));
    append(arguments.pointers, pointers, reinterpret_cast<void *>(value));
    append(arguments.sizes, sizes, int64_t{sizeof(value)});
    append(arguments.types, types, kMapIsParameter | kMapIsLiteral);
    append(arguments.names, names, static_cast<void *>(nullptr));
    append(arguments.mappers, mappers, static_cast<void *>(nullptr));
    ++arguments.count;
  }

  KernelArguments arguments;

private:
  template <typename T> using Array = absl::InlinedVector<T, 48>;

  template <typename T> void append(T *&field, Array<T> &copy, T value) {
    if (field && copy.empty())
      copy.assign(field, field + arguments.count);
    copy.resize(arguments.count);
    copy.push_back(value);
    field = copy.data();
  }

  Array<void *> bases, pointers, names, mappers;
  Array<int64_t> sizes, types;
};

} // namespace

/// The two halves of a program are compiled apart, and must agree.
static absl::Status checkParameters(const Kernel &kernel,
                                    const KernelArguments &arguments) {
  size_t passed =
      1 + std::count_if(arguments.types, arguments.types + arguments.count,
                        [](int64_t type) { return type & kMapIsParameter; });
  size_t words = 0;
  for (size_t bytes : kernel.parameterSizes())
    words += (bytes + sizeof(void *) - 1) / sizeof(void *);
  if (passed == words)
    return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the host code passes ", passed,
                                          " arguments to a kernel that has ",
                                          words));
}

/// Only a link can give a kernel the device's variable in place of a copy.
static absl::Status checkCopies(const MapList &list, const Program *program) {
  for (const MapItem &item : list.items)
    if ((item.flags & MapIfLinked) &&
        Registry::get().isForeign(item.whole.descriptor.base, program))
      return absl::FailedPreconditionError(absl::StrCat(
          "'", *++absl::StrSplit(item.name, ';').begin(),
          "' is 'declare target' in another library; name it in a map clause"));
  return absl::OkStatus();
}

static absl::StatusOr<int> launch(Registry::Region &region, const void *address,
                                  int device, const KernelArguments &original,
                                  MapList *list, Transfer *transfer) {
  OMP_SIMT_ASSIGN_OR_RETURN(loaded, Registry::get().load(region, device));
  const Kernel &kernel = *loaded->kernel;
  const Device &gpu = *loaded->gpu->device;
  // libomptarget sets no context in the threads that run `nowait` regions.
  Device::Scope scope(gpu);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  LaunchRequest request =
      readRequest(original, *region.record, kernel.info().lanes);
  // Clang's count wraps round if a loop's end lies before its start. A grid
  // that fills the device also serves a loop that is really so long.
  if (!list && request.tripCount > INT32_MAX)
    request.tripCount.reset();
  std::optional<MapEntries> entries;
  MapArrays onHost;
  if (list) {
    OMP_SIMT_RETURN_IF_ERROR(checkCopies(*list, region.program));
    onHost = entries.emplace(*list, DeviceData(device))
                 .addParameters(original, kernel.parameterSizes());
  }
  if (transfer) {
    transfer->setDevice(device);
    onHost = transfer->describeLaunch(original);
  }
  KernelArguments planned =
      list || transfer ? onHost.replace(original) : original;
  ExtendedArguments extended(entries ? entries->replace(original) : planned);
  if (region.record->flags & KernelRecord::TakesThreadLimit)
    extended.append(request.threadLimit ? request.threadLimit : kMaxBlockSize);
  OMP_SIMT_RETURN_IF_ERROR(checkParameters(kernel, extended.arguments));
  OMP_SIMT_ASSIGN_OR_RETURN(plan, planLaunch(*loaded, planned, request));
  const LaunchShape &shape = plan.shape;

  // What follows the launch needs the kernel to have ended. A `nowait` region
  // is a task, so it still overlaps with others.
  bool prints =
      region.record->flushUnit || (region.record->flags & KernelRecord::Prints);
  if (list || (transfer && transfer->waitsForKernel()) ||
      shape.workspaceBytes || plan.isLarge || prints)
    extended.arguments.flags &= ~kLaunchIsNoWait;
  std::unique_lock alone(loaded->gpu->largeLaunch, std::defer_lock);
  if (plan.isLarge)
    alone.lock();
  if (kernel.info().has(LaunchInfo::IsRecursive))
    OMP_SIMT_RETURN_IF_ERROR(gpu.reserveCallStack(
        callStackBytes(shape, kernel.localBytes()) - plan.softOnlyBytes));

  // libomptarget leaves the static part out of its own test.
  if (original.dynamicSharedBytes)
    OMP_SIMT_RETURN_IF_ERROR(
        kernel.allowDynamicShared(original.dynamicSharedBytes));

  // A kernel without libomptarget's own record gets exactly this shape.
  extended.arguments.teams[0] = shape.grid;
  extended.arguments.threadLimit[0] = shape.block;
  std::optional<WorkspacePool::Lease> workspace;
  if (kernel.info().has(LaunchInfo::NeedsWorkspace)) {
    OMP_SIMT_ASSIGN_OR_RETURN(lease,
                              gpu.workspaces().acquire(shape.workspaceBytes));
    extended.append(lease.address());
    extended.append((shape.stackBytes - plan.softOnlyBytes) | plan.softOnlyBytes
                                                                  << 32);
    workspace.emplace(std::move(lease));
  }

  // The driver prints through C's buffer, and the program through Fortran's.
  if (region.record->flushUnit)
    region.record->flushUnit(kStandardOutputUnit);
  SourceLocation location{{}, region.record->location};
  int result = 0;
  auto run = [&] {
    result = __tgt_target_kernel(&location, device, shape.grid, shape.block,
                                 address, &extended.arguments);
  };
  if (entries)
    entries->keepingDescriptors(run);
  else if (transfer)
    transfer->around(&location, run);
  else
    run();
  if (prints)
    std::fflush(stdout);
  return result;
}

static std::string describePlace(const KernelRecord &record) {
  std::vector<std::string> parts = absl::StrSplit(record.location, ';');
  return absl::StrCat(parts[1], ":", parts[3]);
}

static int launchOrFail(const void *address, int device,
                        const KernelArguments &arguments,
                        MapList *list = nullptr, Transfer *transfer = nullptr) {
  Registry::Region *region = Registry::get().find(address);
  if (!region)
    fail("a target region has no kernel; link the program with simt-flang or "
         "simt-clang");
  absl::StatusOr<int> result =
      launch(*region, address, device, arguments, list, transfer);
  if (!result.ok())
    fail(absl::StrCat(
        describePlace(*region->record),
        ": cannot launch the target region: ", result.status().message()));
  return *result;
}

static void launchEverywhere(const ProgramTable &program,
                             std::string_view kernel) {
  for (const OffloadEntry &entry :
       std::span(program.entriesBegin, program.entriesEnd))
    if (entry.name == kernel)
      for (int device = 0; device < omp_get_num_devices(); ++device)
        launchOrFail(entry.address, device, {.version = 3, .teams = {1}});
}

/// A program of version 1 starts libomptarget before it calls us.
[[gnu::constructor]] static void precedeLibomptarget() { Registry::get(); }

extern "C" [[gnu::visibility("default")]] void
ompSimtRegisterProgram(const ProgramTable *program) {
  if (program->version > kProgramTableVersion)
    fail("this program was linked by another release of omp-simt; link it "
         "again");
  Registry::get().add(*program);
  // The program may only count its devices, or fail in `target data`.
  if (!offloadPolicyIs("disabled") && omp_get_num_devices() == 0 &&
      !Driver::meansNoGPU(Registry::get().explainNoDevice()))
    reportNoDevice();
  launchEverywhere(*program, kConstructorKernel);
}

extern "C" [[gnu::visibility("default")]] void
ompSimtUnregisterProgram(const ProgramTable *program) {
  launchEverywhere(*program, kDestructorKernel);
  Registry::get().remove(*program);
}

extern "C" [[gnu::visibility("default")]] int
ompSimtTargetKernel(const SourceLocation *location, int64_t device,
                    int32_t teams, int32_t threadLimit, const void *address,
                    KernelArguments *arguments) {
  std::unique_ptr<MapList> list(
      findMapList(arguments->count, arguments->bases, arguments->types));
  std::unique_ptr<Transfer> transfer(list ? nullptr
                                          : Transfer::find(arguments->count,
                                                           arguments->bases,
                                                           arguments->sizes));
  std::optional<int> number = findDevice(device);
  if (!number && omp_get_num_devices() == 0)
    reportNoDevice();
  if (!number)
    return __tgt_target_kernel(location, device, teams, threadLimit, address,
                               arguments);
  return launchOrFail(address, *number, *arguments, list.get(), transfer.get());
}
