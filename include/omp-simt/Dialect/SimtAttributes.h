// The discardable attributes of the omp_simt dialect, and their accessors.
// SimtBase.td gives their meanings.

#ifndef OMP_SIMT_DIALECT_SIMTATTRIBUTES_H
#define OMP_SIMT_DIALECT_SIMTATTRIBUTES_H

#include "mlir/IR/BuiltinOps.h"
#include "omp-simt/Dialect/SimtFacts.h"
#include "omp-simt/Dialect/SimtTarget.h"

#include <optional>

namespace mlir::omp_simt {

inline constexpr StringLiteral kLibdevicePrefix = "__nv_";

using ::omp_simt::kWarpSize;
using ::omp_simt::LaunchInfo;

inline constexpr StringLiteral kKernelAttr = "omp_simt.kernel";
inline constexpr StringLiteral kLanesAttr = "omp_simt.lanes";
inline constexpr StringLiteral kManagedLaunchAttr = "omp_simt.managed_launch";
inline constexpr StringLiteral kTeamSharedAttr = "omp_simt.team_shared";
inline constexpr StringLiteral kLevelAttr = "omp_simt.level";
inline constexpr StringLiteral kLaunchAttr = "omp_simt.launch";
inline constexpr StringLiteral kConventionsAttr = "omp_simt.conventions";
inline constexpr StringLiteral kStageAttr = "omp_simt.stage";
inline constexpr StringLiteral kSerialAttr = "omp_simt.serial";
inline constexpr StringLiteral kFallbackAttr = "omp_simt.fallback";
inline constexpr StringLiteral kShortAttr = "omp_simt.short";
inline constexpr StringLiteral kOneLaneAttr = "omp_simt.one_lane";
inline constexpr StringLiteral kNameAttr = "omp_simt.name";
inline constexpr StringLiteral kFreshAttr = "omp_simt.fresh";
inline constexpr StringLiteral kInitialAttr = "omp_simt.initial";
inline constexpr StringLiteral kVersionOfAttr = "omp_simt.version_of";
inline constexpr StringLiteral kPerLaneAttr = "omp_simt.per_lane";

/// NVIDIA's. Passes ask `TargetInfo`.
inline constexpr unsigned kSharedAddressSpace = TargetInfo().sharedAddressSpace;

/// How far a module has been lowered.
enum class Stage { Source, LLVM, Structured, Flat, Placed, Uniform, NVVM };

StringRef stringifyStage(Stage stage);
/// What `module` records, or else what its conventions imply.
Stage getRecordedStage(ModuleOp module);

/// Who executes a piece of code as one. The members of a team, and the lanes of
/// a thread, run its code redundantly.
enum class Level { Team, Thread, Lane };

StringRef stringifyLevel(Level level);
std::optional<Level> symbolizeLevel(StringRef name);

/// The level at which `function` starts, once it has been specialized.
std::optional<Level> getEntryLevel(Operation *function);

inline bool isKernel(Operation *op) { return op->hasAttr(kKernelAttr); }

inline bool isVersion(Operation *op) { return op->hasAttr(kVersionOfAttr); }

bool isValidGroupWidth(int64_t width);

/// The group width of `op`: its own, or that of the function around it.
std::optional<unsigned> getGroupWidth(Operation *op);

/// The launch record of `kernel`; the defaults if it has none yet.
LaunchInfo getLaunchInfo(Operation *kernel);
void setLaunchInfo(Operation *kernel, const LaunchInfo &info);
void updateLaunchInfo(Operation *kernel,
                      function_ref<void(LaunchInfo &)> update);

/// What a module can have been lowered for.
enum class Convention { Stack, Uniform };

bool hasConvention(ModuleOp module, Convention convention);
/// Records that `module` follows this release's version of `convention`.
void setConvention(ModuleOp module, Convention convention);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_DIALECT_SIMTATTRIBUTES_H
