// Hands out workspaces, and learns from events when a launch has left one.

#include "omp-simt/Runtime/WorkspacePool.h"

#include "DriverConstants.h"
#include "omp-simt/Runtime/LaunchInfo.h"
#include "omp-simt/Runtime/StatusMacros.h"

#include <algorithm>
#include <bit>

using namespace omp_simt;

/// Below this, sizes are rounded up to a power of two, so that slowly growing
/// launches seldom allocate. Stacks are too large to round.
static constexpr uint64_t kRoundedBytesLimit = uint64_t{16} << 20;
static constexpr uint64_t kSmallestBytes = uint64_t{64} << 10;

struct WorkspacePool::Workspace {
  DeviceBuffer memory;
  EventHandle finished = nullptr;
  /// The stream whose work up to `finished` may still use the memory.
  std::optional<StreamHandle> pending;
};

WorkspacePool::Lease::Lease(WorkspacePool &pool,
                            std::unique_ptr<Workspace> workspace)
    : pool(pool), workspace(std::move(workspace)) {}

WorkspacePool::Lease::Lease(Lease &&) noexcept = default;

WorkspacePool::Lease::~Lease() {
  if (!workspace)
    return;
  std::lock_guard lock(pool.mutex);
  pool.returned.push_back(std::move(workspace));
}

DevicePointer WorkspacePool::Lease::address() const {
  return workspace->memory.address();
}

absl::Status WorkspacePool::Lease::releaseAfter(StreamHandle stream) && {
  // If this fails, nothing tells when the workspace is free, so it is dropped.
  std::unique_ptr<Workspace> used = std::move(workspace);
  const Driver &driver = pool.device.driver();
  Device::Scope scope(pool.device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  if (!used->finished)
    OMP_SIMT_RETURN_IF_ERROR(OMP_SIMT_CALL(
        driver, cuEventCreate, &used->finished, cu::kEventDisableTiming));
  OMP_SIMT_RETURN_IF_ERROR(
      OMP_SIMT_CALL(driver, cuEventRecord, used->finished, stream));
  used->pending = stream;
  Lease returnedAtOnce(pool, std::move(used));
  return absl::OkStatus();
}

WorkspacePool::WorkspacePool(const Device &device) : device(device) {}

WorkspacePool::~WorkspacePool() {
  for (const auto &workspace : returned)
    if (workspace->finished)
      OMP_SIMT_CALL(device.driver(), cuEventDestroy, workspace->finished)
          .IgnoreError();
}

absl::StatusOr<bool>
WorkspacePool::isAvailable(Workspace &workspace,
                           std::optional<StreamHandle> stream) const {
  if (!workspace.pending)
    return true;
  // The per-thread handle names another stream in each host thread.
  if (workspace.pending == stream &&
      reinterpret_cast<uintptr_t>(*stream) != cu::kStreamPerThread)
    return true;
  int result = device.driver().cuEventQuery(workspace.finished);
  if (result == cu::kErrorNotReady)
    return false;
  OMP_SIMT_RETURN_IF_ERROR(device.driver().check(result, "cuEventQuery"));
  workspace.pending.reset();
  return true;
}

/// Takes an available workspace, one of at least `bytes` if there is any.
absl::StatusOr<std::unique_ptr<WorkspacePool::Workspace>>
WorkspacePool::takeAvailable(uint64_t bytes,
                             std::optional<StreamHandle> stream) {
  std::lock_guard lock(mutex);
  for (bool fits : {true, false}) {
    // The last one returned is the likeliest to be this stream's.
    for (size_t i = returned.size(); i-- > 0;) {
      if ((returned[i]->memory.size() >= bytes) != fits)
        continue;
      OMP_SIMT_ASSIGN_OR_RETURN(available, isAvailable(*returned[i], stream));
      if (!available)
        continue;
      std::unique_ptr<Workspace> taken = std::move(returned[i]);
      returned.erase(returned.begin() + i);
      return taken;
    }
  }
  return std::make_unique<Workspace>();
}

absl::Status WorkspacePool::grow(Workspace &workspace, uint64_t bytes) const {
  const Driver &driver = device.driver();
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  if (workspace.pending)
    OMP_SIMT_RETURN_IF_ERROR(
        OMP_SIMT_CALL(driver, cuEventSynchronize, workspace.finished));
  workspace.pending.reset();
  workspace.memory = DeviceBuffer();

  if (bytes < kRoundedBytesLimit)
    bytes = std::bit_ceil(std::max(bytes, kSmallestBytes));
  OMP_SIMT_ASSIGN_OR_RETURN(memory, device.allocate(bytes));
  OMP_SIMT_RETURN_IF_ERROR(OMP_SIMT_CALL(driver, cuMemsetD8, memory.address(),
                                         0, kWorkspaceHeaderBytes));
  // A non-blocking stream would not wait for the memset.
  OMP_SIMT_RETURN_IF_ERROR(device.synchronize());
  workspace.memory = std::move(memory);
  return absl::OkStatus();
}

absl::StatusOr<WorkspacePool::Lease>
WorkspacePool::acquire(uint64_t bytes, std::optional<StreamHandle> stream) {
  bytes = std::max(bytes, kWorkspaceHeaderBytes);
  OMP_SIMT_ASSIGN_OR_RETURN(workspace, takeAvailable(bytes, stream));
  Lease lease(*this, std::move(workspace));
  if (lease.workspace->memory.size() < bytes)
    OMP_SIMT_RETURN_IF_ERROR(grow(*lease.workspace, bytes));
  return lease;
}
