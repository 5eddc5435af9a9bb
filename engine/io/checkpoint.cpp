#include "io/checkpoint.hpp"

#include <zlib.h>

#include "core/strings.hpp"

namespace corpuscle {
namespace {

constexpr std::string_view signature = "Corpuscle checkpoint ";
constexpr int64_t checkpoint_format = 1;

std::string checksum(std::string_view bytes) {
  return text("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

void write_checkpoint(OutputFile& file, const Checkpoint& checkpoint) {
  const auto write_part = [&](std::string_view name, std::string_view bytes) {
    file.write(text("{} {} {}\n", name, bytes.size(), checksum(bytes)));
    file.write(bytes);
    file.write("\n");
  };
  file.write(text("{}{}\n", signature, checkpoint_format));
  write_part("settings", checkpoint.settings);
  for (const auto& [name, bytes] : checkpoint.arrays) write_part(name, bytes);
  write_part("end", "");
}

Checkpoint read_checkpoint(const InputFile& file, bool with_arrays) {
  uint64_t offset = 0;
  const auto next_line = [&] {
    constexpr size_t longest = 256;
    std::string line = file.read(offset, longest);
    line.resize(std::min(line.find('\n'), line.size()));
    offset += line.size() + 1;
    return line;
  };
  const std::string first = next_line();
  if (!first.starts_with(signature)) fail("{}: it is not a checkpoint.", file.name());
  if (parse_integer(first.substr(signature.size())) != checkpoint_format) {
    fail("{}: this checkpoint is of format {}, which needs a newer Corpuscle.", file.name(),
         excerpt(first.substr(signature.size())));
  }
  Checkpoint checkpoint{.path = file.name()};
  while (with_arrays || checkpoint.settings.empty()) {
    const std::vector<std::string> words = split(next_line(), ' ');
    const auto size =
        static_cast<uint64_t>(words.size() == 3 ? parse_integer(words[1]).value_or(-1) : -1);
    if (offset > file.size() || size > file.size() - offset)
      fail("{}: the checkpoint is truncated.", file.name());
    std::string bytes = file.read(offset, size);
    offset += size + 1;
    if (checksum(bytes) != words[2])
      fail("{}: the checkpoint is damaged, in {}.", file.name(), excerpt(words[0]));
    if (words[0] == "end") break;
    (words[0] == "settings" ? checkpoint.settings : checkpoint.arrays[words[0]]) = std::move(bytes);
  }
  return checkpoint;
}

}  // namespace corpuscle
