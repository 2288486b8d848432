// Links twice: once to learn which device code the program has, and once more
// with the image that is made from it.

#include "Assemble.h"
#include "HostObject.h"
#include "Installation.h"
#include "Session.h"
#include "omp-simt/Offload/ThreadLimit.h"

#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Flang/Passes.h"
#include "omp-simt/Flang/TypeTables.h"
#include "omp-simt/Offload/Constructors.h"
#include "omp-simt/Offload/Descriptors.h"
#include "omp-simt/Offload/ImportVariables.h"
#include "omp-simt/Offload/IndirectFunctions.h"
#include "omp-simt/Offload/LinkModules.h"
#include "omp-simt/Target/Target.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::omp_simt;

static LogicalResult lower(ModuleOp module, const DeviceOptions &options) {
  return lowerToNVVM(module,
                     {.lanes = options.lanes, .remarks = options.remarks});
}

static FailureOr<std::string> translate(Session &session, ModuleOp lowered,
                                        StringRef architecture) {
  FailureOr<std::string> ptx =
      translateToPTX(lowered, {.arch = architecture.str()});
  if (succeeded(ptx) && session.options.printPTX)
    llvm::outs() << *ptx;
  return ptx;
}

LogicalResult mlir::omp_simt::printPTX(Session &session, ModuleOp module) {
  const DeviceOptions &options = session.options.device;
  OwningOpRef<ModuleOp> copy = module.clone();
  defineConstructorKernels(*copy);
  if (failed(lower(*copy, options)))
    return failure();
  return success(
      llvm::all_of(options.architectures.empty() ? getDefaultArchitectures()
                                                 : options.architectures,
                   [&](StringRef name) {
                     return succeeded(translate(session, *copy, name));
                   }));
}

/// The flags of the link, or else those that the files were compiled with.
static FailureOr<DeviceOptions> mergeOptions(const DeviceOptions &given,
                                             ArrayRef<DeviceUnit> units) {
  DeviceOptions merged = given;
  for (const DeviceUnit &unit : units) {
    merged.remarks |= unit.options.remarks;
    if (given.architectures.empty())
      merged.architectures.insert(unit.options.architectures.begin(),
                                  unit.options.architectures.end());
    if (given.ptxasOptions.empty() && !unit.options.ptxasOptions.empty()) {
      if (!merged.ptxasOptions.empty() &&
          merged.ptxasOptions != unit.options.ptxasOptions)
        return reportError("files were compiled with different -Xcuda-ptxas "
                           "options; give some to the link");
      merged.ptxasOptions = unit.options.ptxasOptions;
    }
    if (given.lanes || !unit.options.lanes)
      continue;
    if (merged.lanes && merged.lanes != unit.options.lanes)
      return reportError(
          "files were compiled with --lanes=" + Twine(merged.lanes) +
          " and --lanes=" + Twine(unit.options.lanes) +
          "; give one to the link");
    merged.lanes = unit.options.lanes;
  }
  return merged;
}

static FailureOr<LinkedSymbols> readSymbols(StringRef path) {
  using namespace llvm::object;
  auto file = ObjectFile::createObjectFile(path);
  if (!file)
    return reportError(llvm::toString(file.takeError()));
  auto *elf = cast<ELFObjectFileBase>(file->getBinary());
  LinkedSymbols names;
  for (SymbolRef symbol : elf->symbols())
    names.own.insert(llvm::expectedToOptional(symbol.getName()).value_or(""));
  for (SymbolRef symbol : elf->getDynamicSymbolIterators()) {
    StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    names.own.erase(name);
    names.dynamic.insert(name);
  }
  return names;
}

static FailureOr<std::string> buildImages(Session &session,
                                          MutableArrayRef<DeviceUnit> units,
                                          StringRef linked, StringRef name) {
  FailureOr<DeviceOptions> options =
      mergeOptions(session.options.device, units);
  bool hasFortran = false;
  for (DeviceUnit &unit : units)
    hasFortran |= updateFlangModule(*unit.module);
  OwningOpRef<ModuleOp> program = linkModules(llvm::map_to_vector(
      units, [](DeviceUnit &unit) { return *unit.module; }));
  FailureOr<LinkedSymbols> symbols = readSymbols(linked);
  if (failed(options) || !program || failed(symbols))
    return failure();

  translateHostFunctions(*program);
  SmallVector<StringRef> constructors = defineConstructorKernels(*program);
  HostSymbols hostSymbols = {importVariables(*program, *symbols),
                             defineTypeTables(*program), constructors,
                             hasFortran};
  DefaultThreads defaultThreads = passThreadLimits(*program);
  OwningOpRef<ModuleOp> lowered = program->clone();
  if (failed(lower(*lowered, *options)))
    return failure();
  passDescriptorsByValue(*program, *lowered);

  bool runsAnywhere = options->architectures.empty();
  if (runsAnywhere)
    options->architectures = getDefaultArchitectures();
  std::vector<StringRef> known = getArchitectures();
  std::vector<DeviceImage> images;
  for (StringRef entry : llvm::reverse(known)) {
    std::string architecture = entry.str();
    if (!options->architectures.contains(architecture))
      continue;
    FailureOr<std::string> ptx = translate(session, *lowered, architecture);
    if (failed(ptx))
      return failure();
    FailureOr<std::string> cubin =
        assemble(session, *lowered, *ptx, architecture, *options, name);
    if (failed(cubin))
      return failure();
    images.push_back({architecture, std::move(*cubin)});
    // The PTX of sm_90a runs on no later GPU.
    if (!architecture.ends_with('a'))
      images.push_back({architecture, std::move(*ptx)});
  }
  if (std::string oldest = known.front().str();
      runsAnywhere && !options->architectures.contains(oldest)) {
    FailureOr<std::string> ptx = translateToPTX(*lowered, {.arch = oldest});
    if (failed(ptx))
      return failure();
    images.push_back({oldest, std::move(*ptx)});
  }
  return buildHostObject(*program, defaultThreads, images, hostSymbols);
}

/// Adds `object`, if there is one, and the runtimes of all languages. They go
/// before the libraries that the compiler adds, which follow those of the user.
static Command addInputs(Command job, const std::string &object) {
  std::string own = getOwnLibraryDirectory();
  std::string llvmLibraries = getLLVMLibraryDirectory();
  // A program without device code then needs none of them.
  Command inputs = {"--push-state",
                    object.empty() ? "--as-needed" : "--no-as-needed"};
  if (!object.empty())
    inputs.push_back(object);
  llvm::append_values(inputs, own + "/libOmpSimtOffloadRuntime.so",
                      llvmLibraries + "/libomp.so",
                      llvmLibraries + "/libomptarget.so", "-rpath", own,
                      "-rpath", llvmLibraries, "--as-needed");
  if (llvm::sys::fs::exists(getFortranRuntime()))
    inputs.push_back(getFortranRuntime());
  if (!llvm::is_contained(job, "-lc++"))
    inputs.emplace_back("-lstdc++");
  llvm::append_values(inputs, "-latomic", "-lm", "--pop-state");
  auto last = std::find(job.rbegin(), job.rend(), "-lomp").base();
  job.insert(last == job.begin() ? job.end() : std::prev(last), inputs.begin(),
             inputs.end());
  // Otherwise GNU ld spends most of its time reading libomptarget's libLLVM.
  job.insert(job.begin() + 1, "--allow-shlib-undefined");
  // Only their section's bounds refer to the entries of kernels.
  if (llvm::sys::path::filename(job.front()).contains("lld"))
    job.insert(job.begin() + 1, {"-z", "nostart-stop-gc"});
  return job;
}

LogicalResult mlir::omp_simt::link(Session &session, Command job,
                                   StringRef name) {
  if (llvm::is_contained(job, "-r"))
    return session.runner.run(job);
  if (llvm::is_contained(job, "-static"))
    return reportError("cannot link with -static: libomptarget is a shared "
                       "library");
  std::string linked = getOutput(job);
  Runner::Outcome first = session.runner.capture(addInputs(job, ""));
  if (!first.succeeded) {
    llvm::errs() << first.errors;
    return reportError("the linker failed");
  }
  llvm::Expected<std::vector<DeviceUnit>> units =
      readDeviceUnits(linked, session.context);
  if (!units)
    return reportError(llvm::toString(units.takeError()));
  // Otherwise the second link repeats any warning.
  if (units->empty()) {
    llvm::errs() << first.errors;
    return success();
  }
  std::string object = session.runner.makePath("device-images.o");
  FailureOr<std::string> contents = buildImages(session, *units, linked, name);
  if (failed(contents) || failed(writeFile(object, *contents)))
    return failure();
  if (failed(session.runner.run(addInputs(job, object))))
    return reportError("the linker failed");
  return session.runner.run({getLLVMTool("llvm-objcopy"),
                             ("--remove-section=" + kDeviceSection).str(),
                             linked});
}
