// The launcher on a driver, with kernels in hand-written PTX.

#include "omp-simt/Runtime/Kernel.h"
#include "omp-simt/Runtime/WorkspacePool.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include <array>
#include <bit>
#include <gtest/gtest.h>
#include <set>
#include <thread>

using namespace omp_simt;

namespace {

/// Writes the grid size, the block size, its workspace parameters and the
/// first word of the workspace.
constexpr const char *kProbe = R"(.version 8.0
.target sm_75
.address_size 64
.visible .entry probe(.param .u64 out, .param .u64 workspace, .param .u64 stack) {
  .reg .u32 %r<3>;
  .reg .u64 %d<7>;
  .reg .pred %p;
  mov.u32 %r0, %tid.x;
  mov.u32 %r1, %ctaid.x;
  or.b32 %r0, %r0, %r1;
  setp.ne.u32 %p, %r0, 0;
  @%p ret;
  ld.param.u64 %d0, [out];
  ld.param.u64 %d1, [workspace];
  ld.param.u64 %d2, [stack];
  mov.u32 %r1, %nctaid.x;
  mov.u32 %r2, %ntid.x;
  cvt.u64.u32 %d3, %r1;
  cvt.u64.u32 %d4, %r2;
  ld.u64 %d5, [%d1];
  st.u64 [%d0], %d3;
  st.u64 [%d0+8], %d4;
  st.u64 [%d0+16], %d1;
  st.u64 [%d0+24], %d2;
  st.u64 [%d0+32], %d5;
  ret;
}
)";

struct Seen {
  uint64_t grid, block, workspace, stackBytes, header;
};

constexpr LaunchInfo kInfo{.flags = LaunchInfo::HasTeams |
                                    LaunchInfo::HasParallel |
                                    LaunchInfo::NeedsWorkspace,
                           .lanes = 8,
                           .iterationsPerThread = 1};

std::string withInfo(const LaunchInfo &info) {
  auto words = std::bit_cast<std::array<uint32_t, sizeof(info) / 4>>(info);
  return absl::StrCat(kProbe, ".visible .global .u32 probe_launch_info[",
                      words.size(), "] = {", absl::StrJoin(words, ","), "};");
}

testing::AssertionResult failsWith(const absl::Status &status,
                                   absl::string_view text) {
  if (absl::StrContains(status.message(), text))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << status;
}

/// Launches finish too soon to be caught in flight, so the tests say what the
/// driver answers about events.
int eventResult = 0;
constexpr int kNotReady = 600;

class Launcher : public testing::Test {
protected:
  void TearDown() override { unsetenv(kStackSizeSetting); }

  void load(const LaunchInfo &info) {
    module = Module::load(*device, withInfo(info)).value();
    kernel = module->kernel("probe").value();
  }

  Seen probe(const LaunchRequest &request, StreamHandle stream = nullptr) {
    DeviceBuffer out = device->allocate(sizeof(Seen)).value();
    DevicePointer address = out.address();
    void *arguments[] = {&address};
    EXPECT_EQ(kernel->launch(arguments, request, stream).status(),
              absl::OkStatus());
    EXPECT_EQ(device->synchronize(stream), absl::OkStatus());
    Seen seen{};
    EXPECT_TRUE(device->copyToHost(&seen, address, sizeof(seen)).ok());
    return seen;
  }

  StreamHandle makeStream() {
    Device::Scope scope(*device);
    StreamHandle stream = nullptr;
    EXPECT_EQ(driver.cuStreamCreate(&stream, 0), 0);
    return stream;
  }

  Driver driver = *Driver::load().value();
  std::unique_ptr<Device> device = Device::open(driver).value();
  std::unique_ptr<Module> module;
  std::unique_ptr<Kernel> kernel;
};

TEST_F(Launcher, PassesShapeAndWorkspace) {
  load(kInfo);
  EXPECT_EQ(kernel->parameterSizes().size(), 1U);
  setenv(kStackSizeSetting, "100", 1);
  Seen seen = probe({.threadLimit = 5, .tripCount = 11});
  EXPECT_EQ(seen.grid, 3U);
  EXPECT_EQ(seen.block, 40U);
  EXPECT_EQ(seen.stackBytes, 112U);
  EXPECT_EQ(seen.header, 0U);
}

TEST_F(Launcher, LaterLaunchesAllocateAndAskNothing) {
  load(kInfo);
  DeviceBuffer out = device->allocate(sizeof(Seen)).value();
  DevicePointer address = out.address();
  void *arguments[] = {&address};
  ASSERT_TRUE(kernel->launch(arguments, {.teams = 2}).ok());

  Driver whole = driver;
#define OMP_SIMT_FORBID(name, ...)                                             \
  driver.name = [](auto...) { return ADD_FAILURE() << #name, 1; };
  OMP_SIMT_DRIVER_FUNCTIONS(OMP_SIMT_FORBID)
#undef OMP_SIMT_FORBID
  driver.cuCtxGetCurrent = whole.cuCtxGetCurrent;
  driver.cuLaunchKernel = whole.cuLaunchKernel;
  driver.cuEventRecord = whole.cuEventRecord;
  EXPECT_TRUE(kernel->launch(arguments, {.teams = 3}).ok());
  driver = whole;
  EXPECT_TRUE(device->synchronize().ok());
}

TEST_F(Launcher, LaunchesInFlightShareNoWorkspace) {
  load(kInfo);
  driver.cuEventQuery = [](EventHandle) { return eventResult; };
  eventResult = kNotReady;
  StreamHandle first = makeStream(), second = makeStream();
  uint64_t a = probe({.teams = 1}, first).workspace;
  uint64_t b = probe({.teams = 1}, second).workspace;
  EXPECT_NE(a, b);
  EXPECT_EQ(probe({.teams = 1}, first).workspace, a);
  uint64_t c = device->workspaces().acquire(1)->address();
  EXPECT_TRUE(c != a && c != b);

  eventResult = 0;
  std::vector<WorkspacePool::Lease> leases;
  std::set<uint64_t> reused;
  for (int i = 0; i < 3; ++i) {
    leases.push_back(device->workspaces().acquire(1).value());
    reused.insert(leases.back().address());
  }
  EXPECT_EQ(reused, std::set({a, b, c}));
}

TEST_F(Launcher, HostThreadsGetWorkspacesOfTheirOwn) {
  std::array<std::jthread, 4> threads;
  for (uint64_t id = 0; id < threads.size(); ++id)
    threads[id] = std::jthread([this, id] {
      for (uint64_t round = 1; round <= 50; ++round) {
        uint64_t bytes = round * 8192, seen = ~id;
        auto lease = device->workspaces().acquire(bytes).value();
        DevicePointer last = lease.address() + bytes - 8;
        ASSERT_TRUE(device->copyToDevice(last, &id, 8).ok());
        std::this_thread::yield();
        ASSERT_TRUE(device->copyToHost(&seen, last, 8).ok());
        ASSERT_EQ(seen, id);
      }
    });
}

TEST_F(Launcher, RecursiveKernelRaisesTheStackLimit) {
  LaunchInfo info = kInfo;
  info.flags |= LaunchInfo::IsRecursive;
  load(info);
  setenv(kStackSizeSetting, "2K", 1);
  probe({.teams = 1});
  size_t limit = 0;
  ASSERT_EQ(driver.cuCtxGetLimit(&limit, 0), 0);
  EXPECT_GE(limit, 2048 + kCallStackMargin);
}

TEST_F(Launcher, ErrorsNameTheirCause) {
  EXPECT_TRUE(failsWith(Driver::load("/no/libcuda.so").status(), "/no/"));
  EXPECT_TRUE(failsWith(Driver::load("libm.so.6").status(), "lacks cu"));
  EXPECT_TRUE(failsWith(Device::open(driver, 99).status(), "no device 99"));
  EXPECT_TRUE(failsWith(device->allocate(size_t{1} << 50).status(),
                        "cuMemAlloc failed: CUDA_ERROR_OUT_OF_MEMORY"));
  EXPECT_TRUE(failsWith(Module::load(*device, "not PTX").status(),
                        "cuModuleLoadDataEx failed"));
  auto loadKernel = [&](const std::string &ptx, const char *name) {
    return Module::load(*device, ptx).value()->kernel(name).status();
  };
  EXPECT_TRUE(failsWith(loadKernel(kProbe, "other"), "no kernel 'other'"));
  EXPECT_TRUE(failsWith(loadKernel(kProbe, "probe"), "probe_launch_info"));
  EXPECT_TRUE(
      failsWith(loadKernel(withInfo({.version = 9}), "probe"), "version 9"));
  load(kInfo);
  EXPECT_TRUE(failsWith(kernel->launch({}).status(), "1 parameters"));
  setenv(kStackSizeSetting, "lots", 1);
  EXPECT_TRUE(failsWith(kernel->shape({}).status(), kStackSizeSetting));
}

} // namespace
