// The state of a simulation, of any kind. docs/simulations.md gives the layout.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace corpuscle {

constexpr std::string_view checkpoint_extension = "ckpt";

struct Checkpoint {
  /// The edit that adds its source, as one line.
  std::string settings;
  std::map<std::string, std::string> arrays;
  std::string path;  ///< that it was read from

  template <class T>
  void put(const std::string& name, const std::vector<T>& values) {
    arrays[name].assign(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }
  /// Throws unless it has that array, with `count` values if that is given.
  template <class T>
  std::vector<T> get(const std::string& name, std::optional<size_t> count = {}) const {
    const auto found = arrays.find(name);
    const size_t held = found == arrays.end() ? 0 : found->second.size() / sizeof(T);
    if (held == 0 || held != count.value_or(held))
      fail("{}: its array {} is missing, or of the wrong size.", path, name);
    std::vector<T> values(held);
    std::memcpy(static_cast<void*>(values.data()), found->second.data(), held * sizeof(T));
    return values;
  }
};

void write_checkpoint(OutputFile& file, const Checkpoint& checkpoint);
/// Throws if it is damaged. Without `with_arrays`, only the settings are read.
Checkpoint read_checkpoint(const InputFile& file, bool with_arrays = true);

}  // namespace corpuscle
