#include "io/checkpoint.hpp"

#include <zlib.h>

#include "base/strings.hpp"

namespace corpuscle::io {
namespace {

constexpr std::string_view signature = "Corpuscle checkpoint ";
constexpr int64_t checkpoint_format = 1;

/// The size and checksum of an array that is made of each rank's bytes in turn.
struct Summary {
  uint64_t size = 0;
  uint64_t crc = 0;

  static Summary of(std::string_view own, Communicator& ranks) {
    Summary whole;
    for (const Summary& each : ranks.gather(Summary{own.size(), checksum_of(own)})) {
      whole = {whole.size + each.size,
               crc32_combine(whole.crc, each.crc, static_cast<z_off_t>(each.size))};
    }
    return whole;
  }
  std::string checksum() const { return text("{:08x}", crc); }
};

Checkpoint read(const InputFile& file, bool with_arrays, const DividedArrays& divided,
                Communicator& ranks) {
  uint64_t offset = 0;
  const auto next_line = [&] {
    constexpr size_t longest = 256;
    std::string line = file.read(offset, longest);
    line.resize(std::min(line.find('\n'), line.size()));
    offset += line.size() + 1;
    return line;
  };
  const std::string first = next_line();
  if (!first.starts_with(signature)) fail("{}: this file is not a checkpoint.", file.name());
  if (parse_integer(first.substr(signature.size())) != checkpoint_format) {
    fail("{}: this checkpoint is of format {}, which needs a newer Corpuscle.", file.name(),
         excerpt(first.substr(signature.size())));
  }
  Checkpoint checkpoint{.path = file.name(), .divided = divided};
  while (true) {
    const std::vector<std::string> words = split(next_line(), ' ');
    const auto size =
        static_cast<uint64_t>(words.size() == 3 ? parse_integer(words[1]).value_or(-1) : -1);
    if (offset > file.size() || size > file.size() - offset)
      fail("{}: the checkpoint is truncated.", file.name());
    if (!with_arrays && !is_one_of(words[0], "settings end") &&
        !words[0].starts_with(note_prefix)) {
      offset += size + 1;
      continue;
    }
    const auto* item = find_in(divided, words[0]);
    Communicator& readers = item != nullptr ? ranks : alone();
    const uint64_t width = item != nullptr ? *item : 1;
    const IndexRange own = readers.part().of(size / width);
    std::string bytes = file.read(offset + own.begin * width, own.size() * width);
    offset += size + 1;
    if (Summary::of(bytes, readers).checksum() != words[2])
      fail("{}: the checkpoint is damaged, in {}.", file.name(), excerpt(words[0]));
    if (words[0] == "end") break;
    (words[0] == "settings" ? checkpoint.settings : checkpoint.arrays[words[0]]) = std::move(bytes);
  }
  return checkpoint;
}

}  // namespace

uint64_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

Checkpoint Checkpoint::with(const Checkpoint& notes) && {
  settings = notes.settings;
  arrays.insert(notes.arrays.begin(), notes.arrays.end());
  return std::move(*this);
}

void write_checkpoint(OutputFile& file, const Checkpoint& checkpoint, Communicator& ranks) {
  const auto write_part = [&](const std::string& name, std::string_view bytes) {
    Communicator& writers = checkpoint.divided.contains(name) ? ranks : alone();
    const Summary whole = Summary::of(bytes, writers);
    file.write(text("{} {} {}\n", name, whole.size, whole.checksum()));
    writers.funnel(bytes, [&](std::string_view piece) { file.write(piece); });
    file.write("\n");
  };
  file.write(text("{}{}\n", signature, checkpoint_format));
  write_part("settings", checkpoint.settings);
  for (const auto& [name, bytes] : checkpoint.arrays) write_part(name, bytes);
  write_part("end", "");
}

Checkpoint read_checkpoint(const InputFile& file, bool with_arrays) {
  return read(file, with_arrays, {}, alone());
}

Checkpoint read_checkpoint_part(const InputFile& file, const DividedArrays& divided,
                                Communicator& ranks) {
  return read(file, true, divided, ranks);
}

}  // namespace corpuscle::io
