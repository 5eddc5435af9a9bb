// The choice is made in CUDA_VISIBLE_DEVICES, and so holds for every thread, for EGL and for MPI.
#include <cuda_runtime_api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/strings.hpp"
#include "cuda/backend.hpp"

namespace corpuscle {
namespace {

/// Counts in a child process, since CUDA reads the variable once, when it is first asked anything.
int count_gpus() {
  const pid_t child = fork();
  if (child == 0) {
    int count = 0;
    _exit(cudaGetDeviceCount(&count) == cudaSuccess ? count : 0);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child ? WEXITSTATUS(status) : 0;
}

}  // namespace

void put_gpu_first(int place) {
  constexpr const char* variable = "CUDA_VISIBLE_DEVICES";
  if (place <= 0) return;
  const char* listed = std::getenv(variable);
  std::vector<std::string> gpus = split(listed != nullptr ? listed : "", ',');
  if (listed == nullptr) {
    gpus.resize(count_gpus());
    for (size_t i = 0; i < gpus.size(); ++i) gpus[i] = std::to_string(i);
  }
  if (gpus.empty()) return;
  std::ranges::rotate(gpus, gpus.begin() + place % std::ssize(gpus));
  setenv(variable, join(gpus, ",").c_str(), 1);
}

}  // namespace corpuscle
