// Finds the shared memory and the stack that a kernel's call graph needs.

#include "Machine/Memory.h"
#include "Program/Program.h"

#include "absl/container/flat_hash_set.h"

namespace omp_simt::sim {

Footprint computeFootprint(const Program &program, const Function &kernel) {
  // Stands for the target of any indirect call.
  Function anyTarget;
  for (const Function &function : program.functions)
    if (function.addressTaken && !function.isKernel)
      anyTarget.callees.push_back(&function);

  Footprint footprint;
  footprint.hasCalls = kernel.callsIndirectly || !kernel.callees.empty();
  absl::flat_hash_set<const StaticVariable *> seen;
  // A function that is still being visited has depth zero, which cuts cycles.
  absl::flat_hash_map<const Function *, uint64_t> depths = {{&kernel, 0}};
  struct Visit {
    const Function *function;
    size_t edge = 0;
    uint64_t deepest = 0;
  };
  std::vector<Visit> trail = {{&kernel}};
  while (!trail.empty()) {
    Visit &visit = trail.back();
    const Function &function = *visit.function;
    if (visit.edge < function.callees.size() + function.callsIndirectly) {
      const Function *callee = visit.edge < function.callees.size()
                                   ? function.callees[visit.edge]
                                   : &anyTarget;
      auto [entry, isNew] = depths.emplace(callee, 0);
      if (isNew) {
        trail.push_back({callee});
      } else {
        visit.deepest = std::max(visit.deepest, entry->second);
        ++visit.edge;
      }
      continue;
    }
    for (const StaticVariable *variable : function.sharedVariables) {
      if (!seen.insert(variable).second)
        continue;
      footprint.sharedVariables.push_back(variable);
      footprint.sharedBytes =
          alignUp(footprint.sharedBytes, variable->alignment) + variable->bytes;
    }
    // The stack top suits every alignment; deeper frames may need padding.
    uint64_t linkage =
        function.isKernel ? 0 : kCallBytes + function.frameAlignment - 8;
    depths[&function] = visit.deepest + linkage +
                        alignUp(function.frameBytes, function.frameAlignment);
    trail.pop_back();
  }
  footprint.stackBytes = depths[&kernel];
  return footprint;
}

} // namespace omp_simt::sim
