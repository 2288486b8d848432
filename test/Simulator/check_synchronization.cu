// Wrong masks, barriers and deadlocks, each beside a sound twin.
// Inputs/twins.py explains the comments.

// RUN: %cuda-to-ptx %s -o %t.ptx
// RUN: env LD_LIBRARY_PATH=%build/lib/simulator %python %S/Inputs/twins.py %s %t.ptx

#include "Inputs/device.h"

// 1 x 32: wrong-mask
// says: is not in its member mask 0x0000ffff
KERNEL(notInOwnMask) {
  shuffle(sound ? kAll : 0xFFFF, 1, 0); // here
}

// 1 x 32: wrong-mask
KERNEL(voteWithAShiftedMask) {
  unsigned mask = 0xFFU << (sound ? thread() & 24 : 0);
  data[thread()] = __nvvm_vote_ballot_sync(mask, true); // here
}

// 1 x 32: wrong-mask
// says: reads lane 0, which is outside its member mask 0xffff0000
KERNEL(readsOutsideItsGroup) {
  int first = thread() & 16;
  data[thread()] =
      shuffle(0xFFFFU << first, thread(), sound ? first : 0); // here
}

// 1 x 20: uninitialized
KERNEL(usesALaneThatDoesNotExist) {
  int value = shuffle(kAll, 1, thread() + 1);
  if (sound && thread() == 19)
    return;
  load(&data[value & 1]); // here
}

// Leaving a loop is not exiting.
// 1 x 32: deadlock
// says: wait for the rest of member mask 0xffffffff
KERNEL(partialLastRound) {
  for (int i = thread(); i < 40; i += 32)
    data[i] = shuffle(sound && i >= 32 ? 0xFF : kAll, i, 0); // here
  syncBlock();                                               // here
}

// 1 x 32: deadlock
KERNEL(masksDisagree) {
  syncWarp(thread() < 8 && !sound ? 0xFFFF : kAll); // here
}

// 1 x 32: divergent-barrier
KERNEL(alignedBarrierInBothArms) {
  if (sound ? block() == 0 : thread() < 7)
    PTX("bar.sync 0; // one", :); // here
  else
    PTX("bar.sync 0; // other", :); // here
}

// 1 x 64: divergent-barrier
KERNEL(warpsAtDifferentAlignedBarriers) {
  if (thread() < 32)
    PTX("barrier.sync 0; // one", :); // here
  else if (sound)
    PTX("barrier.sync 0; // other", :);
  else
    PTX("barrier.sync.aligned 0;", :); // here
}

// 1 x 64: divergent-barrier
// says: multiple of 32
KERNEL(countIsNotWholeWarps) {
  syncSome(1, sound ? 64 : 48); // here
}

// 1 x 64: deadlock
// says: which 1 of 2 warps reached
KERNEL(differentBarriers) {
  syncSome(thread() < 32 || sound ? 1 : 2, 64); // here
}

// Only a barrier without a count stops waiting for threads that exit.
// 1 x 64: deadlock
KERNEL(countedThreadsExit) {
  if (thread() >= 32)
    return;
  if (sound)
    syncBlock();
  else
    syncSome(0, 64); // here
}

// 2 x 64: deadlock
// says: spin on memory
KERNEL(nobodySetsTheFlag) {
  if (sound && block() == 1 && thread() == 63)
    storeRelaxed(data, 1);
  while (loadRelaxed(data) == 0) { // here
  }
}

// An H100 has room for 660 blocks with this much shared memory.
// 661 x 1: deadlock
KERNEL(gridIsNotResident) {
  SHARED int ballast[10000];
  store(ballast, 1);
  add(data, 1);
  while (loadRelaxed(data) < blocks() - sound) { // here
  }
}
