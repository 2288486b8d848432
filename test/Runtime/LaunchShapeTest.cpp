// The choice of grid, block and workspace, and the stack setting.

#include "omp-simt/Runtime/LaunchShape.h"

#include <cstdlib>
#include <gtest/gtest.h>

using namespace omp_simt;

namespace {

constexpr uint32_t kResidentThreads = 1024 * 128;

class Shape : public testing::Test {
protected:
  absl::StatusOr<LaunchShape> choose(const LaunchRequest &request = {}) {
    return chooseLaunchShape(info, request, limits, [&](uint32_t block) {
      ++residencyQueries;
      return residentThreads / block;
    });
  }
  uint32_t grid(const LaunchRequest &request = {}) {
    return choose(request).value().grid;
  }
  uint32_t block(const LaunchRequest &request = {}) {
    return choose(request).value().block;
  }

  LaunchInfo info{.flags = LaunchInfo::HasTeams | LaunchInfo::HasParallel,
                  .lanes = 32,
                  .iterationsPerThread = 1};
  LaunchLimits limits{.memoryBytes = uint64_t{80} << 30};
  uint32_t residentThreads = kResidentThreads;
  int residencyQueries = 0;
};

TEST_F(Shape, BlockIsThreadsTimesLanes) {
  EXPECT_EQ(block(), 128U);
  EXPECT_EQ(block({.threadLimit = 3}), 96U);
  EXPECT_EQ(block({.threadLimit = UINT32_MAX}), 1024U);
  info.lanes = 4;
  EXPECT_EQ(block({.threadLimit = 3}), 12U);
}

TEST_F(Shape, BlockLimitsKeepWholeGroups) {
  limits.maxBlockSize = 200;
  EXPECT_EQ(block({.threadLimit = 32}), 192U);
  info.maxBlockSize = 64;
  EXPECT_EQ(block(), 64U);
}

TEST_F(Shape, FixedBlockIgnoresTheRequest) {
  info.blockSize = 256;
  EXPECT_EQ(block({.threadLimit = 1}), 256U);
  limits.maxBlockSize = 128;
  EXPECT_TRUE(absl::IsResourceExhausted(choose().status()));
}

TEST_F(Shape, SequentialKernelGetsOneGroup) {
  info.flags = 0;
  EXPECT_EQ(block({.threadLimit = 8}), 32U);
  EXPECT_EQ(grid({.teams = 8, .tripCount = 1000}), 1U);
}

TEST_F(Shape, GridCoversAKnownTripCount) {
  EXPECT_EQ(grid({.tripCount = 0}), 1U);
  EXPECT_EQ(grid({.tripCount = 400}), 100U);
  EXPECT_EQ(grid({.tripCount = 401}), 101U);
  info.iterationsPerThread = 0;
  info.iterationsPerTeam = 10;
  EXPECT_EQ(grid({.tripCount = 401}), 41U);
  EXPECT_EQ(residencyQueries, 0);
}

TEST_F(Shape, ThreadsOfAnOverfullGridTakeSeveralRounds) {
  EXPECT_EQ(grid({.tripCount = 4 * 1000}), 1000U);
  EXPECT_EQ(grid({.tripCount = 4 * 4096}), 1024U);
  EXPECT_EQ(grid({.tripCount = 4 * 4097}), 2048U);
  EXPECT_EQ(grid({.tripCount = UINT64_MAX}), kMaxGridThreads / 128);
  EXPECT_EQ(grid({.teams = 4096, .tripCount = 4 * 4096}), 4096U);
}

TEST_F(Shape, GridOtherwiseFillsTheDevice) {
  EXPECT_EQ(grid(), 4096U);
  info.iterationsPerThread = 0;
  EXPECT_EQ(grid({.tripCount = 5}), 4096U);
  residentThreads = 0;
  EXPECT_TRUE(absl::IsResourceExhausted(choose().status()));
}

TEST_F(Shape, RequestedTeamsComeFirst) {
  info.numTeams = 7;
  EXPECT_EQ(grid({.tripCount = 1000}), 7U);
  EXPECT_EQ(grid({.teams = 5, .tripCount = 1000}), 5U);
  info.maxGridSize = 2;
  EXPECT_EQ(grid({.teams = 5}), 2U);
}

TEST_F(Shape, WorkspaceCapsTheGridAtWhatIsResident) {
  EXPECT_EQ(choose()->workspaceBytes, 0U);
  info.flags |= LaunchInfo::NeedsWorkspace;
  info.reductionBytes = 24;
  EXPECT_EQ(grid({.teams = 1000000}), 1024U);
  EXPECT_EQ(grid({.tripCount = 1000000}), 1024U);
  EXPECT_EQ(choose({.teams = 11})->workspaceBytes, 768U);
}

TEST_F(Shape, StacksFollowTheReductionsAndFitInMemory) {
  info.flags |= LaunchInfo::NeedsWorkspace | LaunchInfo::HasGlobalStack;
  info.reductionBytes = 8;
  info.staticStackBytes = 20;
  limits.stackSetting = 1000;
  EXPECT_EQ(choose()->stackBytes, 1024U);
  EXPECT_EQ(choose({.teams = 2})->workspaceBytes, 512U + 2 * 128 * 1024);
  limits.memoryBytes = 10 << 20;
  EXPECT_EQ(grid(), 10U);
  limits.memoryBytes = 200 << 10;
  EXPECT_EQ(grid(), 1U);
  limits.memoryBytes = 100 << 10;
  EXPECT_NE(choose().status().message().find(kStackSizeSetting),
            absl::string_view::npos);
}

TEST_F(Shape, ForeignRecordsAreRefused) {
  for (uint32_t lanes : {0, 3, 64}) {
    info.lanes = lanes;
    EXPECT_FALSE(choose().ok());
  }
  info = {.version = kLaunchInfoVersion + 1};
  EXPECT_FALSE(choose().ok());
}

TEST(StackSetting, TakesBytesWithASuffix) {
  auto read = [](const char *text) {
    setenv(kStackSizeSetting, text, 1);
    return readStackSetting();
  };
  EXPECT_EQ(read("").value(), kDefaultStackBytes);
  EXPECT_EQ(read("100").value(), 100U);
  EXPECT_EQ(read(" 64k\r").value(), 65536U);
  EXPECT_EQ(read("2M").value(), 2U << 20);
  for (const char *text : {"-1", "K", "1.5M", "big", "1025M", "1e99"})
    EXPECT_TRUE(absl::IsInvalidArgument(read(text).status())) << text;
}

} // namespace
