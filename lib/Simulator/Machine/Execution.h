// What the scheduler, the interpreter and the barriers call of each other.

#ifndef OMP_SIMT_SIMULATOR_MACHINE_EXECUTION_H
#define OMP_SIMT_SIMULATOR_MACHINE_EXECUTION_H

#include "Machine/Launch.h"

namespace omp_simt::sim {

/// Runs `path`, which has been taken out of `warp`, for up to `budget`
/// instructions, or until it parts, waits, or reaches the rank `rival`. Then
/// puts what remains of it back. Returns the number of instructions run.
uint32_t runPath(Launch &launch, Block &block, Warp &warp, Path path,
                 uint32_t budget, uint32_t rival);

/// Makes room on the stack for the variables of the step's frame.
bool enterFrame(const Step &step, const Instruction &cause);
/// These put the lanes of `path` back into the warp, in their new place.
void callFunction(const Step &step, const Path &path);
void returnFromFunction(const Step &step, const Path &path);
void exitThreads(const Step &step);

/// Executes a collective instruction if no lane of `path` has to wait for
/// another. Otherwise leaves `path` waiting in the warp and returns false.
bool tryCollective(const Step &step, const Path &path);
/// Lets those waiting lanes go on whose members have all come or exited.
void resolveCollectives(Launch &launch, Block &block, Warp &warp);
/// Counts the warp in if all of its lanes are at a block barrier, and opens the
/// barriers that are complete.
void resolveBarriers(Launch &launch, Block &block, Warp &warp);

/// Fails the launch, saying what the threads of `block` wait for.
void reportDeadlock(Launch &launch, const Block &block);

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_MACHINE_EXECUTION_H
