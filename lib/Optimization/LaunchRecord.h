// A kernel's launch record, once it is a global in LLVM IR.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_LAUNCHRECORD_H
#define OMP_SIMT_LIB_OPTIMIZATION_LAUNCHRECORD_H

#include "omp-simt/Runtime/LaunchInfo.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

#include <array>
#include <bit>

namespace omp_simt {

using LaunchWords = std::array<uint32_t, sizeof(LaunchInfo) / sizeof(uint32_t)>;

inline llvm::GlobalVariable *findLaunchRecord(llvm::Function &kernel) {
  return kernel.getParent()->getGlobalVariable(
      (kernel.getName() + kLaunchInfoSuffix).str());
}

inline std::optional<LaunchInfo> readLaunchRecord(llvm::Function &kernel) {
  llvm::GlobalVariable *record = findLaunchRecord(kernel);
  auto *stored =
      record && record->hasInitializer()
          ? llvm::dyn_cast<llvm::ConstantDataArray>(record->getInitializer())
          : nullptr;
  LaunchWords words;
  if (!stored || !stored->getElementType()->isIntegerTy(32) ||
      stored->getNumElements() != words.size())
    return std::nullopt;
  for (auto [index, word] : llvm::enumerate(words))
    word = stored->getElementAsInteger(index);
  return std::bit_cast<LaunchInfo>(words);
}

/// `kernel` must have a record.
inline void writeLaunchRecord(llvm::Function &kernel, const LaunchInfo &info) {
  auto words = std::bit_cast<LaunchWords>(info);
  findLaunchRecord(kernel)->setInitializer(
      llvm::ConstantDataArray::get(kernel.getContext(), words));
}

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_LAUNCHRECORD_H
