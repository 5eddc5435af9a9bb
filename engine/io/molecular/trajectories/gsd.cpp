// HOOMD-blue's GSD: an index of named arrays for each frame, little-endian.
#include <algorithm>
#include <map>

#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"
#include "io/stream/byte_reader.hpp"

namespace corpuscle::io {
namespace {

struct Chunk {
  uint64_t frame;
  uint64_t rows;
  uint64_t offset;
  uint32_t width;
  uint16_t name;
  uint8_t type;  ///< from 1: unsigned, then signed, of 1, 2, 4 and 8 bytes; float, double, char

  size_t bytes_each() const {
    return type <= 8 ? 1U << (type - 1) % 4 : type == 9 ? 4 : type == 10 ? 8 : 1;
  }
};

/// Whether a value is at least 0 and below `end`. It is false for NaN.
bool is_below(double value, double end) {
  return value >= 0 && value < end;
}

class Gsd final : public Trajectory {
 public:
  explicit Gsd(const Opening& opening) : Trajectory(opening) {
    try {
      read_index();
    } catch (const CutShort&) {
      fail("{}: the file ends within its header or its index.", name());
    }
  }

 private:
  ByteReader reader(uint64_t offset, uint64_t count, uint64_t bytes_each) const {
    if (offset > file().size() || count > (file().size() - offset) / bytes_each) throw CutShort();
    return {file(), offset, count * bytes_each, std::endian::little};
  }

  void read_index() {
    constexpr uint64_t magic = 0x65DF65DF65DF65DF;
    constexpr size_t name_bytes = 64;
    ByteReader header(file(), 0, 256, std::endian::little);
    if (header.get<uint64_t>() != magic) fail("{}: this is not a GSD file.", name());
    const auto [index, entries, names, name_entries] = header.get<std::array<uint64_t, 4>>();
    const uint32_t version = header.get<std::array<uint32_t, 2>>()[1] >> 16;
    header.take(name_bytes);
    if (!header.take(name_bytes).starts_with(std::string_view("hoomd\0", 6)))
      fail("{}: its schema is not hoomd, so it holds no particles.", name());

    ByteReader list = reader(names, name_entries, name_bytes);
    for (std::string_view rest = list.take(name_entries * name_bytes);
         !rest.empty() && rest[0] != 0;) {
      const std::string_view each = rest.substr(0, rest.find('\0'));
      names_.emplace(each, name_count_++);
      rest.remove_prefix(std::min(version < 2 ? name_bytes : each.size() + 1, rest.size()));
    }
    ByteReader table = reader(index, entries, 32);
    for (uint64_t i = 0; i < entries; ++i) {
      const Chunk chunk{table.get<uint64_t>(), table.get<uint64_t>(), table.get<uint64_t>(),
                        table.get<uint32_t>(), table.get<uint16_t>(), table.get<uint8_t>()};
      table.take(1);
      if (chunk.offset == 0) break;
      if (chunk.type == 0 || chunk.type > 11 || chunk.width == 0 ||
          (i > 0 && chunk.frame < chunks_.back().frame))
        fail("{}: its index is damaged.", name());
      chunks_.push_back(chunk);
    }
  }

  std::optional<Place> find_next() override {
    if (next_ == chunks_.size()) return std::nullopt;
    const auto own = std::ranges::equal_range(chunks_, chunks_[next_].frame, {}, &Chunk::frame);
    for (const Chunk& chunk : own) {
      if (chunk.offset > file().size() ||
          chunk.rows > (file().size() - chunk.offset) / chunk.width / chunk.bytes_each())
        throw CutShort();
    }
    next_ += own.size();
    return Place{own[0].frame};
  }

  /// What a frame lacks is as in the first, if that has as many rows. `rows` is 0 for any number.
  const Chunk* find(uint64_t frame, const std::string& key, uint64_t rows = 0) const {
    const auto* name = find_in(names_, key);
    for (const uint64_t each : {frame, uint64_t{0}}) {
      for (const Chunk& chunk : std::ranges::equal_range(chunks_, each, {}, &Chunk::frame)) {
        if (name != nullptr && chunk.name == *name && (rows == 0 || chunk.rows == rows))
          return &chunk;
      }
    }
    return nullptr;
  }

  /// The numbers of a frame's chunk, or none if there is no such chunk.
  std::vector<double> values(uint64_t frame, const std::string& key, uint64_t rows,
                             uint32_t width = 1) const {
    const Chunk* chunk = rows == 0 ? nullptr : find(frame, key, rows);
    if (chunk == nullptr) return {};
    if (chunk->width != width)
      fail("{}: {} has {} columns, and not {}.", name(), key, chunk->width, width);
    ByteReader bytes = reader(chunk->offset, rows * width, chunk->bytes_each());
    std::vector<double> result(rows * width);
    for (double& value : result) {
      switch (chunk->type) {
        case 9:
          value = bytes.get<float>();
          break;
        case 10:
          value = bytes.get<double>();
          break;
        default: {
          uint64_t whole = 0;
          std::memcpy(&whole, bytes.take(chunk->bytes_each()).data(), chunk->bytes_each());
          const size_t spare_bits = 64 - 8 * chunk->bytes_each();
          const bool is_signed = chunk->type > 4 && chunk->type < 9;
          value = is_signed
                      ? static_cast<double>(static_cast<int64_t>(whole << spare_bits) >> spare_bits)
                      : static_cast<double>(whole);
        }
      }
    }
    return result;
  }

  uint64_t count(uint64_t frame, const std::string& key, double limit = max_particles) const {
    const std::vector<double> found = values(frame, key, 1);
    if (!found.empty() && !is_below(found[0], limit + 1))
      fail("{}: {} cannot be {}.", name(), key, found[0]);
    return found.empty() ? 0 : static_cast<uint64_t>(found[0]);
  }

  std::optional<Cell> read_box(uint64_t frame) const {
    const std::vector<double> box = values(frame, "configuration/box", 6);
    if (box.empty()) return std::nullopt;
    const bool is_flat = box[2] == 0 || count(frame, "configuration/dimensions") == 2;
    std::optional<Cell> cell =
        Cell::from_edges({dvec3(box[0], 0, 0), box[1] * dvec3(box[3], 1, 0),
                          is_flat ? dvec3(0, 0, 1) : box[2] * dvec3(box[4], box[5], 1)});
    if (cell) cell = Cell{cell->edges, {true, true, !is_flat}, cell->edges * dvec3(-0.5)};
    return cell;
  }

  void add_types(uint64_t frame, StructureModel& model) const {
    std::vector<std::string> labels{"A"};
    if (const Chunk* chunk = find(frame, "particles/types")) {
      ByteReader bytes = reader(chunk->offset, chunk->rows, chunk->width);
      labels.clear();
      while (labels.size() < chunk->rows) {
        const std::string_view row = bytes.take(chunk->width);
        labels.emplace_back(row.substr(0, row.find('\0')));
      }
    }
    std::vector<double> types = values(frame, "particles/typeid", model.atoms.count);
    types.resize(model.atoms.count);
    TextColumn& names = model.atoms.texts["name"];
    for (const double type : types) {
      if (!is_below(type, static_cast<double>(labels.size())))
        fail("{}: a particle has the typeid {}, but there is no type of that number.", name(),
             type);
      names.push_back(labels[static_cast<size_t>(type)]);
    }
    model.frame.columns["type"] = number_column({types.begin(), types.end()});
  }

  Frame decode(Place place, size_t index) const override {
    const uint64_t frame = place.offset;
    const uint64_t particles = count(frame, "particles/N");
    const std::vector<double> flat = values(frame, "particles/position", particles, 3);
    if (flat.size() != 3 * particles)
      fail("{}: frame {} lacks the positions of its {} particles.", name(), index, particles);
    StructureModel model;
    model.set_positions({reinterpret_cast<const dvec3*>(flat.data()), particles});
    model.frame.step = static_cast<int64_t>(count(frame, "configuration/step", 9e18));
    model.frame.cell = read_box(frame);
    add_types(frame, model);
    model.set_image_flags(values(frame, "particles/image", particles, 3));
    for (const auto& [key, column] : {std::pair("mass", "mass"), std::pair("charge", "charge"),
                                      std::pair("velocity", "velo")}) {
      const uint32_t width = key[0] == 'v' ? 3 : 1;
      const std::vector<double> found = values(frame, text("particles/{}", key), particles, width);
      if (!found.empty())
        model.frame.columns[column] = number_column({found.begin(), found.end()}, width);
    }
    const std::vector<double> ends = values(frame, "bonds/group", count(frame, "bonds/N"), 2);
    for (size_t i = 0; i < ends.size(); i += 2) {
      for (const double end : {ends[i], ends[i + 1]}) {
        if (!is_below(end, static_cast<double>(particles)))
          fail("{}: a bond names the particle {}, which is missing.", name(), end);
      }
      model.atoms.bonds.push_back(
          {static_cast<uint32_t>(ends[i]), static_cast<uint32_t>(ends[i + 1])});
    }
    // Its lengths are in no set unit, so an element's radius would not suit them.
    std::vector<double> radii = values(frame, "particles/diameter", particles);
    radii.resize(particles, 1);
    for (double& each : radii) each /= 2;
    model.frame.columns["radius"] = number_column({radii.begin(), radii.end()});
    model.identify_particles();
    model.bonds_by_distance = false;
    return namer_.named(std::move(model));
  }

  std::map<std::string, size_t> names_;
  size_t name_count_ = 0;
  std::vector<Chunk> chunks_;
  size_t next_ = 0;
  AtomNamer namer_;
};

}  // namespace

std::unique_ptr<Trajectory> open_gsd(const Opening& opening) {
  return std::make_unique<Gsd>(opening);
}

}  // namespace corpuscle::io
