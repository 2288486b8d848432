// Gives each launch of libomptarget the shape and the workspace that its kernel
// needs, and says so when a region runs on the host instead.

#include "Libomptarget.h"
#include "Registry.h"

#include "omp-simt/Runtime/StatusMacros.h"
#include "omp-simt/Runtime/WorkspacePool.h"

#include "absl/container/inlined_vector.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

using namespace omp_simt;
using namespace omp_simt::omptarget;

static constexpr int32_t kStandardOutputUnit = 6;

[[noreturn]] static void fail(const std::string &message) {
  std::fprintf(stderr, "omp-simt: error: %s\n", message.c_str());
  std::exit(EXIT_FAILURE);
}

static bool offloadPolicyIs(const char *policy) {
  const char *setting = std::getenv("OMP_TARGET_OFFLOAD");
  return setting && absl::EqualsIgnoreCase(setting, policy);
}

static void reportNoDevice() {
  if (offloadPolicyIs("disabled"))
    return;
  std::fprintf(stderr,
               "omp-simt: %s%s. To use the simulator, run: simt-sim -- %s\n",
               Registry::get().explainNoDevice().c_str(),
               offloadPolicyIs("mandatory")
                   ? ""
                   : ", so target regions fall back to the host",
               program_invocation_name);
}

/// A clause comes first, then the setting of `OMP_NUM_TEAMS` and its like.
static uint32_t firstPositive(int32_t clause, int32_t setting) {
  return clause > 0 ? clause : std::max(setting, 0);
}

static LaunchRequest readRequest(const KernelArguments &arguments) {
  LaunchRequest request{
      .teams = firstPositive(arguments.teams[0], omp_get_max_teams()),
      .threadLimit = firstPositive(arguments.threadLimit[0],
                                   omp_get_teams_thread_limit())};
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
  if (passed == kernel.parameterSizes().size())
    return absl::OkStatus();
  return absl::InternalError(absl::StrCat("Flang's host code passes ", passed,
                                          " arguments to a kernel that has ",
                                          kernel.parameterSizes().size()));
}

static absl::StatusOr<int> launch(Registry::Region &region, const void *address,
                                  int device, const KernelArguments &original) {
  OMP_SIMT_ASSIGN_OR_RETURN(loaded, Registry::get().load(region, device));
  const Kernel &kernel = *loaded->kernel;
  // libomptarget sets no context in the threads that run `nowait` regions.
  Device::Scope scope(*loaded->device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  LaunchRequest request = readRequest(original);
  ExtendedArguments extended(original);
  if (region.record->takesThreadLimit)
    extended.append(request.threadLimit ? request.threadLimit : kMaxBlockSize);
  OMP_SIMT_RETURN_IF_ERROR(checkParameters(kernel, extended.arguments));
  OMP_SIMT_ASSIGN_OR_RETURN(shape, kernel.shape(request));
  if (kernel.info().has(LaunchInfo::IsRecursive))
    OMP_SIMT_RETURN_IF_ERROR(loaded->device->reserveCallStack(
        callStackBytes(shape, kernel.localBytes())));

  // A kernel without libomptarget's own record gets exactly this shape.
  extended.arguments.teams[0] = shape.grid;
  extended.arguments.threadLimit[0] = shape.block;
  std::optional<WorkspacePool::Lease> workspace;
  if (kernel.info().has(LaunchInfo::NeedsWorkspace)) {
    OMP_SIMT_ASSIGN_OR_RETURN(
        lease, loaded->device->workspaces().acquire(shape.workspaceBytes));
    extended.append(lease.address());
    extended.append(shape.stackBytes);
    workspace.emplace(std::move(lease));
  }

  // The driver prints through C's buffer, and the program through Fortran's.
  if (region.record->flushUnit)
    region.record->flushUnit(kStandardOutputUnit);
  SourceLocation location{{}, region.record->location};
  int result = __tgt_target_kernel(&location, device, shape.grid, shape.block,
                                   address, &extended.arguments);
  if (region.record->flushUnit)
    std::fflush(stdout);
  return result;
}

static std::string describePlace(const KernelRecord &record) {
  std::vector<std::string> parts = absl::StrSplit(record.location, ';');
  return absl::StrCat(parts[1], ":", parts[3]);
}

extern "C" [[gnu::visibility("default")]] void
ompSimtRegisterProgram(const ProgramTable *program) {
  if (program->version != kProgramTableVersion)
    fail("this program was linked by another release of simt-flang; link it "
         "again");
  Registry::get().add(*program);
}

extern "C" [[gnu::visibility("default")]] int
ompSimtTargetKernel(const SourceLocation *location, int64_t device,
                    int32_t teams, int32_t threadLimit, const void *address,
                    KernelArguments *arguments) {
  int deviceCount = omp_get_num_devices();
  if (deviceCount == 0) {
    static std::once_flag reported;
    std::call_once(reported, reportNoDevice);
  }
  int64_t number = device == kDefaultDevice ? omp_get_default_device() : device;
  // The host's own number, and numbers that libomptarget will refuse.
  if (number < 0 || number >= deviceCount)
    return __tgt_target_kernel(location, device, teams, threadLimit, address,
                               arguments);

  Registry::Region *region = Registry::get().find(address);
  if (!region)
    fail("a target region has no kernel; link the program with simt-flang");
  absl::StatusOr<int> result = launch(*region, address, number, *arguments);
  if (!result.ok())
    fail(absl::StrCat(
        describePlace(*region->record),
        ": cannot launch the target region: ", result.status().message()));
  return *result;
}
