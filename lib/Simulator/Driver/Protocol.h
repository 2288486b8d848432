// How simt-sim and the stand-in driver talk: settings go in by the environment,
// and results come back through a journal that every process appends to.

#ifndef OMP_SIMT_SIMULATOR_DRIVER_PROTOCOL_H
#define OMP_SIMT_SIMULATOR_DRIVER_PROTOCOL_H

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace omp_simt::sim {

/// A setting is a number in an environment variable.
struct Setting {
  const char *option;
  const char *variable;
  uint64_t least;
  uint64_t most;
};

inline constexpr Setting kCheckSetting = {"check", "OMP_SIMT_SIM_CHECK", 0, 1};
inline constexpr Setting kSeedSetting = {"seed", "OMP_SIMT_SIM_SEED", 0,
                                         UINT64_MAX};
inline constexpr Setting kLimitSetting = {
    "instruction-limit", "OMP_SIMT_SIM_INSTRUCTION_LIMIT", 0, UINT64_MAX};
inline constexpr Setting kDevicesSetting = {"devices", "OMP_SIMT_SIM_DEVICES",
                                            0, 16};
inline constexpr Setting kArchitectureSetting = {"arch", "OMP_SIMT_SIM_ARCH",
                                                 70, 129};
inline constexpr const char *kJournalVariable = "OMP_SIMT_SIM_JOURNAL";

/// The first character of a journal's line.
enum class JournalEntry : char {
  /// Then the launch's JSON.
  Launch = 'L',
  Report = 'R',
  /// Then the name of a driver function, a space, and a number of calls.
  Calls = 'C',
};

struct RunStatistics {
  /// A JSON object each.
  std::vector<std::string> launches;
  std::map<std::string, uint64_t> driverCalls;

  std::string toJson() const {
    auto formatCall = [](std::string *out, const auto &call) {
      absl::StrAppend(out, "\"", call.first, "\": ", call.second);
    };
    return absl::StrCat("{\"version\": 1,\n \"launches\": [\n  ",
                        absl::StrJoin(launches, ",\n  "),
                        "],\n \"driver_calls\": {",
                        absl::StrJoin(driverCalls, ", ", formatCall), "}}\n");
  }
};

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_DRIVER_PROTOCOL_H
