#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/strings.hpp"
#include "compute/device.hpp"

namespace corpuscle {
namespace {

/// What follows "key:" in a file of /proc.
std::string proc_value(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return {};
}

class HostDevice final : public Device {
 public:
  ~HostDevice() override { free_recycled(); }

  std::string name() const override { return name_.empty() ? "the CPU" : name_; }
  bool is_host() const override { return true; }
  void copy(void* to, const void* from, size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

 private:
  void* obtain(size_t bytes) override {
    // Linux grants more than it has, and kills the process that then uses it.
    constexpr size_t worth_checking = 64 << 20;
    return bytes > worth_checking && bytes > free_bytes() ? nullptr : std::malloc(bytes);
  }
  void give_up(void* data) override { std::free(data); }
  size_t free_bytes() const override {
    const size_t kib =
        std::strtoull(proc_value("/proc/meminfo", "MemAvailable").c_str(), nullptr, 10);
    return 1024 * (kib - kib / 8);  // the rest is for headroom, and for what is not counted here
  }

  std::string name_ = proc_value("/proc/cpuinfo", "model name");
};

}  // namespace

std::unique_ptr<Device> make_host_device() {
  return std::make_unique<HostDevice>();
}

}  // namespace corpuscle
