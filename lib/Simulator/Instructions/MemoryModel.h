// What loads, stores, atomics and fences have in common.

#ifndef OMP_SIMT_SIMULATOR_INSTRUCTIONS_MEMORYMODEL_H
#define OMP_SIMT_SIMULATOR_INSTRUCTIONS_MEMORYMODEL_H

#include "Instructions/Lanewise.h"
#include "Machine/Access.h"

namespace omp_simt::sim {

/// Takes `.cta`, `.gpu` and so on. `Scope::None` if there is none.
Scope takeScope(Decoder &d);
/// Takes `.relaxed`, `.acquire`, `.release` or `.acq_rel`, if one is there.
bool takeSemantics(Decoder &d);
/// Takes `[address]` as the first source. `inst.space` must be set.
void takeAddress(Decoder &d);
/// Takes `.v2` and the like, makes `.b128` a pair of `.b64`, sets
/// `inst.accessBytes`, and returns the number of elements.
unsigned takeVectorSize(Decoder &d);

/// Tell the scheduler that a strong access has found nothing new, or that an
/// access has changed memory.
void notePoll(const Step &step, const Instruction &inst, const Access &access);
void noteStore(const Step &step, const Instruction &inst, const Access &access);

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_INSTRUCTIONS_MEMORYMODEL_H
