// Reusable device memory for the kernels that need a workspace.

#ifndef OMP_SIMT_RUNTIME_WORKSPACEPOOL_H
#define OMP_SIMT_RUNTIME_WORKSPACEPOOL_H

#include "omp-simt/Runtime/Device.h"

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace omp_simt {

/// Thread-safe. It holds as many workspaces as launches have been in flight at
/// once, and allocates only when that number or a launch's size grows.
class WorkspacePool {
  struct Workspace;

public:
  /// A workspace with a zero header that nobody else uses. Destroying the lease
  /// says that no kernel is using it, and makes no driver call.
  class Lease {
  public:
    Lease(Lease &&) noexcept;
    ~Lease();
    DevicePointer address() const;

    /// Gives the workspace back for when the work now in `stream` has finished.
    absl::Status releaseAfter(StreamHandle stream) &&;

  private:
    friend class WorkspacePool;
    Lease(WorkspacePool &pool, std::unique_ptr<Workspace> workspace);
    WorkspacePool &pool;
    std::unique_ptr<Workspace> workspace;
  };

  explicit WorkspacePool(const Device &device);
  ~WorkspacePool();

  /// Naming the `stream` that the launch goes to lets it follow an earlier
  /// launch of that stream into one workspace.
  absl::StatusOr<Lease>
  acquire(uint64_t bytes, std::optional<StreamHandle> stream = std::nullopt);

private:
  absl::StatusOr<std::unique_ptr<Workspace>>
  takeAvailable(uint64_t bytes, std::optional<StreamHandle> stream);
  absl::StatusOr<bool> isAvailable(Workspace &workspace,
                                   std::optional<StreamHandle> stream) const;
  absl::Status grow(Workspace &workspace, uint64_t bytes) const;

  const Device &device;
  std::mutex mutex;
  std::vector<std::unique_ptr<Workspace>> returned;
};

} // namespace omp_simt

#endif // OMP_SIMT_RUNTIME_WORKSPACEPOOL_H
