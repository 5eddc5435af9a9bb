// The state of a simulation, of any kind. docs/reference/simulations.md gives the layout.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "compute/distributed/communicator.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

constexpr std::string_view checkpoint_extension = "ckpt";
/// Starts the names of arrays that are about a run's files or plots, and not about its state.
constexpr std::string_view note_prefix = "note_";

/// The arrays of which each rank holds a stretch, with the bytes of one item.
using DividedArrays = std::map<std::string, size_t>;

struct Checkpoint {
  /// The edit that adds its source, as one line.
  std::string settings;
  std::map<std::string, std::string> arrays;
  std::string path;  ///< The file that it was read from.
  DividedArrays divided;

  /// This checkpoint, with the settings and the arrays of `notes` added.
  Checkpoint with(const Checkpoint& notes) &&;

  template <class T>
  void put(const std::string& name, const std::vector<T>& values) {
    arrays[name].assign(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }
  /// Throws unless it has that array, with `count` values if that is given.
  template <class T>
  std::vector<T> get(const std::string& name, std::optional<size_t> count = {}) const {
    const auto* found = find_in(arrays, name);
    const size_t held = found == nullptr ? 0 : found->size() / sizeof(T);
    const bool may_be_empty = found != nullptr && divided.contains(name);
    if ((held == 0 && !may_be_empty) || held != count.value_or(held))
      fail("{}: the checkpoint's array {} is missing, or of the wrong size.", path, name);
    std::vector<T> values;
    append_values(*found, values);
    return values;
  }
};

/// The CRC-32 that guards each part of a checkpoint.
uint64_t checksum_of(std::string_view bytes);
void write_checkpoint(OutputFile& file, const Checkpoint& checkpoint,
                      Communicator& ranks = alone());
/// Throws if it is damaged. Without `with_arrays`, only the settings and the notes are read.
Checkpoint read_checkpoint(const InputFile& file, bool with_arrays = true);
/// As read_checkpoint(), but of the divided arrays only this rank's part is read.
Checkpoint read_checkpoint_part(const InputFile& file, const DividedArrays& divided,
                                Communicator& ranks);

}  // namespace corpuscle::io
