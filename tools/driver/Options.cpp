// The command line: the flags that the driver takes itself, and the rest.

#include "Options.h"

#include "Language.h"
#include "Process.h"

#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Runtime/Device.h"
#include "omp-simt/Runtime/StatusMacros.h"
#include "omp-simt/Target/Target.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::omp_simt;

std::string mlir::omp_simt::getHelpText() {
  constexpr const char *kText =
      R"(OVERVIEW: {0} with OpenMP offload, and simd loops on the lanes of a warp

USAGE: {1} [options] FILES

OPTIONS:
  --offload-arch=A[,B]  GPUs to build for, such as sm_90, or native. By default
                        the program runs on any, with machine code for the GPUs
                        of this machine, or else sm_90
  --lanes=W             Lanes per thread in kernels with simd loops: 1 to 32
  --remarks             Point out spills, strided accesses and idle lanes
  --print-mlir          Print the kernels of each source file as MLIR
  --print-ptx           Print the PTX of the program, or with -c of each file
  -Xcuda-ptxas OPTION   Pass OPTION to ptxas
  -save-temps           Keep the device MLIR, PTX and cubin in this directory

Other options go to {0}:

)";
  return llvm::formatv(kText, getLanguage().compiler, getLanguage().driver);
}

static absl::StatusOr<std::set<std::string>> getNativeArchitectures() {
  OMP_SIMT_ASSIGN_OR_RETURN(driver, ::omp_simt::Driver::load());
  OMP_SIMT_ASSIGN_OR_RETURN(found, ::omp_simt::listArchitectures(*driver));
  std::set<std::string> names;
  for (uint32_t architecture : found)
    if (std::string name = "sm_" + std::to_string(architecture);
        llvm::is_contained(getArchitectures(), name))
      names.insert(name);
  if (names.empty())
    return absl::NotFoundError("none has a supported architecture");
  return names;
}

std::set<std::string> mlir::omp_simt::getDefaultArchitectures() {
  return getNativeArchitectures().value_or(std::set<std::string>{"sm_90"});
}

static LogicalResult addArchitectures(StringRef list, DeviceOptions &options) {
  for (StringRef name : llvm::split(list, ',')) {
    if (name == "native") {
      absl::StatusOr<std::set<std::string>> native = getNativeArchitectures();
      if (!native.ok())
        return reportError("--offload-arch=native found no GPU; name an "
                           "architecture, such as sm_90 (" +
                           std::string(native.status().message()) + ")");
      options.architectures.merge(*native);
    } else if (llvm::is_contained(getArchitectures(), name)) {
      options.architectures.insert(name.str());
    } else {
      return reportError("unknown architecture '" + name +
                         "'; expected one of " +
                         llvm::join(getArchitectures(), ", "));
    }
  }
  return success();
}

/// Flags whose next argument is no flag of the driver.
static bool takesValue(StringRef flag) {
  return llvm::is_contained({"-o", "-I", "-J", "-L", "-D", "-Xlinker",
                             "-Xflang", "-Xclang", "-MF", "-MT", "-MQ",
                             "-mllvm", "-mmlir", "-module-dir"},
                            flag);
}

/// Whether `argument` was ours.
static FailureOr<bool> parseFlag(StringRef argument, Options &options) {
  StringRef value = argument;
  if (value.consume_front("--offload-arch=") ||
      value.consume_front("-march=sm_")) {
    std::string list = argument.split('=').second.str();
    if (failed(addArchitectures(list, options.device)))
      return failure();
  } else if (value.consume_front("--lanes=")) {
    if (value.getAsInteger(10, options.device.lanes) ||
        !isValidGroupWidth(options.device.lanes))
      return reportError("expected --lanes to be 1, 2, 4, 8, 16 or 32, but "
                         "got '" +
                         value + "'");
  } else if (value.consume_front("-fopenmp-targets=") ||
             value.consume_front("--offload-targets=")) {
    if (!value.starts_with("nvptx64") || value.contains(','))
      return reportError("cannot offload to '" + value + "', only to nvptx64");
  } else if (argument == "-fopenacc") {
    return reportError("OpenACC cannot be mixed with OpenMP offload");
  } else if (argument == "-flto" || argument.starts_with("-flto=")) {
    llvm::WithColor::warning(llvm::errs(), getLanguage().driver)
        << "ignoring " << argument
        << ": only device code is optimized at link time\n";
  } else if (argument == "--remarks") {
    options.device.remarks = true;
  } else if (argument == "--print-mlir") {
    options.printMLIR = true;
  } else if (argument == "--print-ptx") {
    options.printPTX = true;
  } else if (argument.starts_with("-save-temps") ||
             argument.starts_with("--save-temps")) {
    options.saveTemps = true;
  } else {
    // The rest steer the device toolchain that this driver replaces.
    return argument == "-nogpulib" || argument == "--no-offloadlib" ||
           argument == "-fopenmp-cuda-mode" ||
           argument == "-fopenmp-offload-mandatory" ||
           argument.starts_with("--libomptarget-nvptx-bc-path") ||
           argument.starts_with("-foffload-lto") ||
           argument.starts_with("-Xopenmp-target");
  }
  return true;
}

FailureOr<Options>
mlir::omp_simt::parseOptions(ArrayRef<const char *> arguments) {
  llvm::BumpPtrAllocator allocator;
  SmallVector<const char *> expanded(arguments);
  if (llvm::Error error = llvm::cl::ExpansionContext(
                              allocator, llvm::cl::TokenizeGNUCommandLine)
                              .expandResponseFiles(expanded))
    return reportError(llvm::toString(std::move(error)));

  Options options;
  options.arguments = getLanguage().flags;
  for (ArrayRef<const char *> rest = expanded; !rest.empty();) {
    StringRef argument = rest.consume_front();
    if (argument == "-Xcuda-ptxas") {
      if (rest.empty())
        return reportError("expected an option after -Xcuda-ptxas");
      options.device.ptxasOptions.emplace_back(rest.consume_front());
      continue;
    }
    FailureOr<bool> isOurs = parseFlag(argument, options);
    if (failed(isOurs))
      return failure();
    if (!*isOurs)
      options.arguments.push_back(argument.str());
    if (takesValue(argument) && !rest.empty())
      options.arguments.emplace_back(rest.consume_front());
    options.verbose |= argument == "-v";
    options.setsOpenMPVersion |= argument.starts_with("-fopenmp-version=");
  }
  return options;
}
