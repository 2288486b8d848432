// Reads all that a launch needs when a kernel is looked up, so that a launch
// itself costs few driver calls.

#include "omp-simt/Runtime/Kernel.h"

#include "DriverConstants.h"
#include "omp-simt/Runtime/StatusMacros.h"
#include "omp-simt/Runtime/WorkspacePool.h"

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"

using namespace omp_simt;

/// The workspace's address and the stack size.
static constexpr size_t kWorkspaceParameters = 2;
/// The CUDA whose `ptxas` we use. Older drivers cannot read its cubins.
static constexpr int kCubinVersion = 13000;

absl::StatusOr<std::unique_ptr<Module>> Module::load(const Device &device,
                                                     const std::string &image) {
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  char log[4096] = {};
  int options[] = {cu::kJitErrorLog, cu::kJitErrorLogBytes};
  void *values[] = {log, reinterpret_cast<void *>(sizeof(log) - 1)};
  ModuleHandle handle = nullptr;
  absl::Status status =
      OMP_SIMT_CALL(device.driver(), cuModuleLoadDataEx, &handle, image.c_str(),
                    std::size(options), options, values);
  if (status.ok())
    return std::unique_ptr<Module>(new Module(device, handle));
  std::string message = absl::StrCat(status.message(), *log ? "\n" : "", log);
  if (device.driver().version() < kCubinVersion && image.starts_with("\177ELF"))
    message = absl::StrCat(device.driver().explainAge(kCubinVersion), " (",
                           message, ")");
  return absl::Status(status.code(), message);
}

Module::~Module() {
  Device::Scope scope(device);
  OMP_SIMT_CALL(device.driver(), cuModuleUnload, handle).IgnoreError();
}

absl::StatusOr<std::unique_ptr<Kernel>>
Module::kernel(const std::string &name) const {
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  std::unique_ptr<Kernel> kernel(new Kernel(device, name));
  OMP_SIMT_RETURN_IF_ERROR(kernel->readFrom(*this));
  return kernel;
}

absl::StatusOr<std::string> Module::read(const std::string &name) const {
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  DevicePointer address = 0;
  size_t bytes = 0;
  OMP_SIMT_RETURN_IF_ERROR(OMP_SIMT_CALL(device.driver(), cuModuleGetGlobal,
                                         &address, &bytes, handle,
                                         name.c_str()));
  std::string contents(bytes, '\0');
  OMP_SIMT_RETURN_IF_ERROR(device.copyToHost(contents.data(), address, bytes));
  return contents;
}

absl::Status Kernel::readFrom(const Module &module) {
  const Driver &driver = device.driver();
  absl::Status found = OMP_SIMT_CALL(driver, cuModuleGetFunction, &function,
                                     module.nativeHandle(), symbol.c_str());
  if (absl::IsNotFound(found))
    return absl::NotFoundError(
        absl::StrCat("the module has no kernel '", symbol, "'"));
  OMP_SIMT_RETURN_IF_ERROR(found);

  for (auto [field, attribute] :
       {std::pair{&maxBlockSize, cu::kFunctionMaxBlockSize},
        std::pair{&localSize, cu::kFunctionLocalBytes},
        std::pair{&registerCount, cu::kFunctionRegisters}}) {
    int value = 0;
    OMP_SIMT_RETURN_IF_ERROR(
        OMP_SIMT_CALL(driver, cuFuncGetAttribute, &value, attribute, function));
    *field = value;
  }
  OMP_SIMT_RETURN_IF_ERROR(readLaunchInfo(module));
  if (auto bytes = module.read(symbol + kMemoryNeedsSuffix); bytes.ok()) {
    formula.resize(bytes->size() / sizeof(NeedsNode));
    bytes->copy(reinterpret_cast<char *>(formula.data()),
                formula.size() * sizeof(NeedsNode));
  }
  return readParameters();
}

absl::Status Kernel::readLaunchInfo(const Module &module) {
  std::string global = symbol + kLaunchInfoSuffix;
  absl::StatusOr<std::string> record = module.read(global);
  if (absl::IsNotFound(record.status()))
    return absl::FailedPreconditionError(
        absl::StrCat("kernel '", symbol, "' was not compiled by omp-simt: ",
                     "the module has no '", global, "'"));
  OMP_SIMT_RETURN_IF_ERROR(record.status());
  size_t bytes = record->size();
  record->copy(reinterpret_cast<char *>(&launchInfo), sizeof(launchInfo));
  if (launchInfo.version != kLaunchInfoVersion || bytes != sizeof(launchInfo))
    return absl::FailedPreconditionError(absl::StrCat(
        "'", global, "' has version ", launchInfo.version, " and ", bytes,
        " bytes, but this runtime reads version ", kLaunchInfoVersion, " with ",
        sizeof(launchInfo), "; compile the kernel again"));
  return absl::OkStatus();
}

absl::Status Kernel::readParameters() {
  const Driver &driver = device.driver();
  while (true) {
    size_t offset = 0, bytes = 0;
    int result =
        driver.cuFuncGetParamInfo(function, parameters.size(), &offset, &bytes);
    // The only way that the driver tells the number of parameters.
    if (result == cu::kErrorInvalidValue)
      break;
    OMP_SIMT_RETURN_IF_ERROR(driver.check(result, "cuFuncGetParamInfo"));
    parameters.push_back(bytes);
  }
  if (!launchInfo.has(LaunchInfo::NeedsWorkspace))
    return absl::OkStatus();
  if (parameters.size() < kWorkspaceParameters)
    return absl::FailedPreconditionError(
        absl::StrCat("kernel '", symbol, "' lacks its workspace parameters"));
  parameters.resize(parameters.size() - kWorkspaceParameters);
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> Kernel::residentBlocks(uint32_t blockSize) const {
  std::atomic<uint32_t> &known = residency[(blockSize - 1) / kWarpSize];
  if (uint32_t blocks = known)
    return blocks;
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  int blocks = 0;
  OMP_SIMT_RETURN_IF_ERROR(OMP_SIMT_CALL(
      device.driver(), cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks,
      function, blockSize, 0));
  return known = blocks * device.properties().multiprocessors;
}

LaunchRequest Kernel::adjust(LaunchRequest request,
                             const NeedsBounds &bounds) const {
  if (launchInfo.has(LaunchInfo::HasOwnTeams))
    request.teams = 0;
  for (size_t index = 0; index < bounds.size(); ++index)
    if (std::optional<int64_t> trips = bounds[index];
        formula[index].kind == NeedsNode::Trips)
      request.tripCount =
          trips ? std::optional(std::max<int64_t>(*trips, 0)) : std::nullopt;
  return request;
}

absl::StatusOr<LaunchShape> Kernel::shape(const LaunchRequest &request) const {
  LaunchLimits limits{maxBlockSize, device.properties().memoryBytes};
  limits.multiprocessors = device.properties().multiprocessors;
  if (launchInfo.has(LaunchInfo::NeedsWorkspace) ||
      launchInfo.has(LaunchInfo::IsRecursive)) {
    OMP_SIMT_ASSIGN_OR_RETURN(setting, readStackSetting());
    limits.stackSetting = request.stackBytes.value_or(setting);
  }
  return chooseLaunchShape(launchInfo, request, limits, [&](uint32_t block) {
    return residentBlocks(block);
  });
}

absl::Status Kernel::allowDynamicShared(uint32_t bytes) const {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  int allowed = 0;
  OMP_SIMT_RETURN_IF_ERROR(
      OMP_SIMT_CALL(device.driver(), cuFuncGetAttribute, &allowed,
                    cu::kFunctionMaxDynamicSharedBytes, function));
  if (bytes <= static_cast<uint32_t>(allowed))
    return absl::OkStatus();
  return OMP_SIMT_CALL(device.driver(), cuFuncSetAttribute, function,
                       cu::kFunctionMaxDynamicSharedBytes,
                       static_cast<int>(bytes));
}

absl::StatusOr<LaunchShape> Kernel::launch(std::span<void *const> arguments,
                                           const LaunchRequest &request,
                                           StreamHandle stream) const {
  if (arguments.size() != parameters.size())
    return absl::InvalidArgumentError(
        absl::StrCat("kernel '", symbol, "' has ", parameters.size(),
                     " parameters, but got ", arguments.size()));
  NeedsBounds bounds = boundNeeds(formula, [&](const NeedsNode &node) {
    return node.kind == NeedsNode::Parameter
               ? std::optional(readInteger(arguments[node.a], node.c))
               : std::nullopt;
  });
  OMP_SIMT_ASSIGN_OR_RETURN(chosen, shape(adjust(request, bounds)));
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  if (launchInfo.has(LaunchInfo::IsRecursive))
    OMP_SIMT_RETURN_IF_ERROR(
        device.reserveCallStack(callStackBytes(chosen, localSize)));

  auto start = [&](void *const *values) {
    return OMP_SIMT_CALL(device.driver(), cuLaunchKernel, function, chosen.grid,
                         1, 1, chosen.block, 1, 1, 0, stream,
                         const_cast<void **>(values), nullptr);
  };
  if (!launchInfo.has(LaunchInfo::NeedsWorkspace)) {
    OMP_SIMT_RETURN_IF_ERROR(start(arguments.data()));
    return chosen;
  }

  OMP_SIMT_ASSIGN_OR_RETURN(
      workspace, device.workspaces().acquire(chosen.workspaceBytes, stream));
  DevicePointer address = workspace.address();
  absl::InlinedVector<void *, 32> values(arguments.begin(), arguments.end());
  values.insert(values.end(), {&address, &chosen.stackBytes});
  OMP_SIMT_RETURN_IF_ERROR(start(values.data()));
  OMP_SIMT_RETURN_IF_ERROR(std::move(workspace).releaseAfter(stream));
  return chosen;
}
