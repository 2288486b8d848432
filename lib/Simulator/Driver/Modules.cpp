// Loads and links modules from PTX, from cubins that carry PTX, and from the
// images that `cuLinkComplete` makes.

#include "Driver/Driver.h"
#include "Ptx/ByteReader.h"
#include "Ptx/Cubin.h"

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"

#include <fstream>
#include <sstream>

// NOLINTBEGIN(readability-identifier-naming)
namespace omp_simt::sim {
namespace {

constexpr Text kElfMagic = "\177ELF";
constexpr Text kFatBinaryMagic = "\x50\xED\x55\xBA";
constexpr Text kFatBinaryWrapperMagic = "\xB1\x43\x62\x46";
/// Then the size of the whole, and each input after its own size.
constexpr Text kLinkedMagic = "\177omp-simt-link-1";
constexpr uint32_t kLatestPtxVersion = 90;

/// PTX does not say how many registers a kernel needs. Neither guess makes a
/// launch fail.
constexpr uint32_t kLeafKernelRegisters = 32;
constexpr uint32_t kCallingKernelRegisters = 64;

enum JitOption : int { InfoBuffer = 3, InfoSize, ErrorBuffer, ErrorSize };
enum JitInput : int { CubinInput, PtxInput, NumInputs = 6 };

/// Parses the inputs of one module and links them.
class Loader {
public:
  Loader(Call &call, ErrorLog log) : call(call), log(log) {}

  Result add(Text image) {
    if (absl::StartsWith(image, kFatBinaryMagic) ||
        absl::StartsWith(image, kFatBinaryWrapperMagic))
      return fail(Result::NotSupported, "fat binaries are not simulated");
    if (absl::StartsWith(image, kElfMagic))
      return addCubin(image);
    if (!absl::StartsWith(image, kLinkedMagic))
      return addPtx(image.substr(0, image.find('\0')));
    ByteReader reader(image, kLinkedMagic.size() + sizeof(uint64_t));
    Result result = Result::Success;
    while (!reader.atEnd() && result == Result::Success)
      result = add(reader.bytes(reader.read<uint64_t>()));
    return result;
  }

  Result link(Module **handle) {
    Driver &driver = call.driver;
    Module *module = driver.modules.create(call.context);
    auto program = linkProgram(parsed, driver.memory, module);
    Result result = Result::Success;
    if (program.ok()) {
      module->program = std::move(*program);
      for (const Function &function : module->program->functions)
        if (function.isKernel && result == Result::Success)
          result = addKernel(*module, function);
    } else {
      result = fail(program.status(), Result::InvalidPtx);
    }
    if (result == Result::Success)
      *handle = module;
    else
      driver.unload(*module);
    return result;
  }

private:
  Result fail(Result result, Text message) {
    call.driver.recorder.say(absl::StrCat("error: ", message));
    if (log.buffer)
      absl::SNPrintF(log.buffer, log.size, "%s", message);
    return result;
  }

  Result fail(const absl::Status &status, Result usual) {
    return fail(absl::IsUnimplemented(status) ? Result::NotSupported : usual,
                status.message());
  }

  Result failArchitecture(Result result, uint32_t architecture) {
    return fail(result,
                absl::StrFormat("the module is for sm_%d, but the device is "
                                "sm_%d; --arch sets the device's",
                                architecture, call.driver.architecture));
  }

  Result addPtx(Text text) {
    absl::StatusOr<syntax::Module> module = parsePtx(text);
    REQUIRE(module.ok(), fail(module.status(), Result::InvalidPtx));
    REQUIRE(module->version <= kLatestPtxVersion,
            fail(Result::UnsupportedPtxVersion, "the PTX is newer than 9.0"));
    REQUIRE(module->architecture <= call.driver.architecture,
            failArchitecture(Result::InvalidPtx, module->architecture));
    parsed.push_back(std::move(*module));
    return Result::Success;
  }

  Result addCubin(Text image) {
    absl::StatusOr<Cubin> read = readCubin(image);
    REQUIRE(read.ok(), fail(read.status(), Result::InvalidImage));
    const Cubin &cubin = cubins.emplace_back(std::move(*read));
    REQUIRE(cubin.architecture / 10 == call.driver.architecture / 10 &&
                cubin.architecture <= call.driver.architecture,
            failArchitecture(Result::NoBinaryForGpu, cubin.architecture));
    Result result = addPtx(cubin.ptx);
    if (result == Result::Success)
      restoreSourceLines(cubin, parsed.back());
    return result;
  }

  Result addKernel(Module &module, const Function &function) {
    Kernel *kernel = call.driver.kernels.create(call.context);
    module.kernels[function.name] = kernel;
    kernel->module = &module;
    kernel->function = &function;
    kernel->footprint = computeFootprint(*module.program, function);
    uint64_t sharedBytes = kernel->footprint.sharedBytes;
    REQUIRE(sharedBytes <= kSharedBytesPerBlock,
            fail(Result::InvalidPtx,
                 absl::StrFormat("kernel %s has %d bytes of static shared "
                                 "memory, and the limit is %d",
                                 function.name, sharedBytes,
                                 kSharedBytesPerBlock)));
    kernel->maxDynamicSharedBytes = kSharedBytesPerBlock - sharedBytes;
    kernel->registers = kernel->footprint.hasCalls ? kCallingKernelRegisters
                                                   : kLeafKernelRegisters;
    if (function.maxRegisters != 0)
      kernel->registers = std::min(kernel->registers, function.maxRegisters);
    for (const Cubin &cubin : cubins)
      if (auto found = cubin.registersOfFunction.find(function.name);
          found != cubin.registersOfFunction.end())
        kernel->registers = std::clamp(found->second, 1U, 255U);
    return Result::Success;
  }

  Call &call;
  ErrorLog log;
  /// `parsed` points into them.
  std::deque<Cubin> cubins;
  std::vector<syntax::Module> parsed;
};

} // namespace

void Driver::unload(Module &module) {
  for (auto &[name, kernel] : module.kernels)
    kernels.destroy(kernel);
  memory.releaseAll(&module);
  modules.destroy(&module);
}

/// The API passes an image without its size.
static Text imageAt(const char *start) {
  Text text(start);
  if (absl::StartsWith(text, kElfMagic))
    return {start, sizeOfCubin(start)};
  if (!absl::StartsWith(text, kLinkedMagic))
    return text;
  uint64_t size = 0;
  std::memcpy(&size, start + kLinkedMagic.size(), sizeof(size));
  return {start, size};
}

/// Options that tune the generated code mean nothing here.
static ErrorLog readOptions(unsigned count, const int *options, void **values) {
  auto valueOf = [&](JitOption option) -> void * {
    const int *found = std::find(options, options + count, option);
    return found == options + count ? nullptr : values[found - options];
  };
  auto logOf = [&](JitOption buffer, JitOption size) {
    ErrorLog log{
        static_cast<char *>(valueOf(buffer)),
        static_cast<uint32_t>(reinterpret_cast<uintptr_t>(valueOf(size)))};
    if (log.buffer && log.size != 0)
      log.buffer[0] = '\0';
    return log;
  };
  logOf(InfoBuffer, InfoSize);
  return logOf(ErrorBuffer, ErrorSize);
}

static std::optional<std::string> readFile(const char *path) {
  std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  contents << file.rdbuf();
  return file.is_open() ? std::optional(contents.str()) : std::nullopt;
}

static Result load(Call &call, Module **module, Text image, ErrorLog log) {
  REQUIRE(module, Result::InvalidValue);
  Loader loader(call, log);
  Result result = loader.add(image);
  return result == Result::Success ? loader.link(module) : result;
}

EXPORTED Result cuModuleLoad(Module **module, const char *path) {
  ENTER(Context);
  REQUIRE(path, Result::InvalidValue);
  std::optional<std::string> image = readFile(path);
  REQUIRE(image, Result::FileNotFound);
  return load(call, module, *image, {});
}

EXPORTED Result cuModuleLoadData(Module **module, const char *image) {
  ENTER(Context);
  REQUIRE(image, Result::InvalidValue);
  return load(call, module, imageAt(image), {});
}

EXPORTED Result cuModuleLoadDataEx(Module **module, const char *image,
                                   unsigned count, const int *options,
                                   void **values) {
  ENTER(Context);
  REQUIRE(image && (count == 0 || (options && values)), Result::InvalidValue);
  return load(call, module, imageAt(image),
              readOptions(count, options, values));
}

EXPORTED Result cuModuleUnload(Module *module) {
  ENTER(Initialization);
  REQUIRE(driver.modules.contains(module), Result::InvalidHandle);
  Result state = module->context->error;
  driver.unload(*module);
  return state;
}

EXPORTED Result cuModuleGetFunction(Kernel **kernel, Module *module,
                                    const char *name) {
  ENTER(Initialization);
  REQUIRE(driver.modules.contains(module), Result::InvalidHandle);
  REQUIRE(name, Result::InvalidValue);
  auto found = module->kernels.find(name);
  REQUIRE(found != module->kernels.end(), Result::NotFound);
  return give(kernel, found->second);
}

EXPORTED Result cuModuleGetGlobal_v2(DevicePointer *address, size_t *size,
                                     Module *module, const char *name) {
  ENTER(Context);
  REQUIRE(driver.modules.contains(module), Result::InvalidHandle);
  REQUIRE(name && (address || size), Result::InvalidValue);
  auto found = module->program->globals.find(name);
  REQUIRE(found != module->program->globals.end(), Result::NotFound);
  give(address, found->second->address);
  give(size, found->second->bytes);
  return Result::Success;
}

EXPORTED Result cuLinkCreate_v2(unsigned count, const int *options,
                                void **values, LinkState **state) {
  ENTER(Context);
  REQUIRE(state && (count == 0 || (options && values)), Result::InvalidValue);
  *state = driver.links.create(call.context);
  (*state)->log = readOptions(count, options, values);
  return Result::Success;
}
ALIAS(cuLinkCreate, cuLinkCreate_v2);

static Result addInput(Call &call, LinkState *state, int kind, Text image) {
  REQUIRE(call.driver.links.contains(state), Result::InvalidHandle);
  REQUIRE(kind >= 0 && kind < NumInputs, Result::InvalidValue);
  REQUIRE(kind == CubinInput || kind == PtxInput, Result::NotSupported);
  Result result = Loader(call, state->log).add(image);
  if (result == Result::Success)
    state->inputs.emplace_back(image);
  return result;
}

EXPORTED Result cuLinkAddData_v2(LinkState *state, int kind, const char *data,
                                 size_t size, const char *name, unsigned count,
                                 const int *options, void **values) {
  ENTER(Context);
  REQUIRE(data && size != 0, Result::InvalidValue);
  return addInput(call, state, kind, {data, size});
}
ALIAS(cuLinkAddData, cuLinkAddData_v2);

EXPORTED Result cuLinkAddFile_v2(LinkState *state, int kind, const char *path,
                                 unsigned count, const int *options,
                                 void **values) {
  ENTER(Context);
  REQUIRE(path, Result::InvalidValue);
  std::optional<std::string> image = readFile(path);
  REQUIRE(image, Result::FileNotFound);
  return addInput(call, state, kind, *image);
}
ALIAS(cuLinkAddFile, cuLinkAddFile_v2);

static std::string bytesOf(uint64_t value) {
  return {reinterpret_cast<const char *>(&value), sizeof(value)};
}

EXPORTED Result cuLinkComplete(LinkState *state, void **image, size_t *size) {
  ENTER(Context);
  REQUIRE(driver.links.contains(state), Result::InvalidHandle);
  std::string body;
  for (const std::string &input : state->inputs)
    absl::StrAppend(&body, bytesOf(input.size()), input);
  state->image = absl::StrCat(
      kLinkedMagic,
      bytesOf(kLinkedMagic.size() + sizeof(uint64_t) + body.size()), body);
  // The errors of a link are due now, not when its image is loaded.
  Module *trial = nullptr;
  Result result = load(call, &trial, state->image, state->log);
  REQUIRE(result == Result::Success, result);
  driver.unload(*trial);
  give(size, state->image.size());
  return give(image, state->image.data());
}

EXPORTED Result cuLinkDestroy(LinkState *state) {
  ENTER(Initialization);
  return driver.links.destroy(state);
}

} // namespace omp_simt::sim
// NOLINTEND(readability-identifier-naming)
