// Carries out a test's plan with the launcher: kernel-runner PTX PLAN IN OUT.
// The plan has a line for each buffer, whose bytes follow each other in IN and
// OUT, and then for each launch:
//   buffer BYTES
//   launch KERNEL TEAMS THREADS TRIPS ARGUMENT...
// TEAMS and TRIPS may be "-". An argument is @BUFFER+OFFSET, or bytes in hex.

#include "omp-simt/Runtime/Kernel.h"
#include "omp-simt/Runtime/StatusMacros.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include <cstdio>
#include <fstream>
#include <sstream>

using namespace omp_simt;

/// More than one, and few enough to be cheap on the simulator.
static constexpr uint32_t kDefaultTeams = 3;

static absl::StatusOr<std::string> readFile(const char *path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    return absl::NotFoundError(absl::StrCat("cannot read ", path));
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

static std::string parseArgument(const std::string &word,
                                 const std::vector<DeviceBuffer> &buffers) {
  if (word[0] != '@')
    return absl::HexStringToBytes(word);
  DevicePointer address = buffers.at(std::stoul(word.substr(1))).address() +
                          std::stoull(word.substr(word.find('+') + 1));
  return {reinterpret_cast<const char *>(&address), sizeof(address)};
}

static absl::Status launch(const Device &device, const Kernel &kernel,
                           std::istream &words,
                           const std::vector<DeviceBuffer> &buffers) {
  LaunchRequest request;
  std::string teams, trips;
  words >> teams >> request.threadLimit >> trips;
  if (trips != "-")
    request.tripCount = std::stoull(trips);
  if (teams != "-")
    request.teams = std::stoul(teams);
  else if (!kernel.info().numTeams && !request.tripCount)
    request.teams = kDefaultTeams;

  std::vector<std::string> values;
  for (std::string word; words >> word;)
    values.push_back(parseArgument(word, buffers));
  std::vector<void *> arguments;
  std::span<const size_t> sizes = kernel.parameterSizes();
  for (std::string &value : values) {
    size_t index = arguments.size();
    if (index < sizes.size() && sizes[index] != value.size())
      return absl::InvalidArgumentError(
          absl::StrCat("parameter ", index, " has ", sizes[index],
                       " bytes, but got ", value.size()));
    arguments.push_back(value.data());
  }
  OMP_SIMT_RETURN_IF_ERROR(kernel.launch(arguments, request).status());
  return device.synchronize();
}

static absl::Status run(char **paths) {
  OMP_SIMT_ASSIGN_OR_RETURN(ptx, readFile(paths[0]));
  OMP_SIMT_ASSIGN_OR_RETURN(plan, readFile(paths[1]));
  OMP_SIMT_ASSIGN_OR_RETURN(data, readFile(paths[2]));
  OMP_SIMT_ASSIGN_OR_RETURN(driver, Driver::load());
  OMP_SIMT_ASSIGN_OR_RETURN(device, Device::open(*driver));
  OMP_SIMT_ASSIGN_OR_RETURN(module, Module::load(*device, ptx));

  std::vector<DeviceBuffer> buffers;
  char *next = data.data();
  std::istringstream lines(plan);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string verb, subject;
    words >> verb >> subject;
    if (verb == "buffer") {
      OMP_SIMT_ASSIGN_OR_RETURN(buffer, device->allocate(std::stoul(subject)));
      OMP_SIMT_RETURN_IF_ERROR(
          device->copyToDevice(buffer.address(), next, buffer.size()));
      next += buffer.size();
      buffers.push_back(std::move(buffer));
      continue;
    }
    OMP_SIMT_ASSIGN_OR_RETURN(kernel, module->kernel(subject));
    if (absl::Status status = launch(*device, *kernel, words, buffers);
        !status.ok())
      return absl::Status(status.code(),
                          absl::StrCat(subject, ": ", status.message()));
  }

  next = data.data();
  for (const DeviceBuffer &buffer : buffers) {
    OMP_SIMT_RETURN_IF_ERROR(
        device->copyToHost(next, buffer.address(), buffer.size()));
    next += buffer.size();
  }
  if (!(std::ofstream(paths[3], std::ios::binary) << data << std::flush))
    return absl::InternalError(absl::StrCat("cannot write ", paths[3]));
  return absl::OkStatus();
}

int main(int argc, char **argv) {
  absl::Status status =
      argc == 5 ? run(argv + 1)
                : absl::InvalidArgumentError("expected PTX PLAN IN OUT");
  if (!status.ok())
    std::fprintf(stderr, "kernel-runner: %s\n",
                 std::string(status.message()).c_str());
  return !status.ok();
}
