// GROMACS's compressed trajectories: big-endian, in nanometres.
#include "io/formats.hpp"
#include "io/molecular/trajectories/xtc_codec.hpp"
#include "io/stream/byte_reader.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

constexpr int32_t xtc_magic = 1995;
constexpr int32_t large_frame_magic = 2023;  // its count of bytes has 64 bits
constexpr uint32_t most_unpacked_atoms = 9;
constexpr float nanometre = angstroms_per_nanometre;  // the format is in single precision

struct XtcHeader {
  Frame frame;
  uint32_t atoms = 0;
  xtc::Packing packing;
  uint64_t own_size = 0;
  uint64_t body_size = 0;
};

class Xtc final : public Trajectory {
 public:
  using Trajectory::Trajectory;

 private:
  XtcHeader read_header(uint64_t offset) const {
    constexpr size_t longest_header = 96;
    ByteReader bytes(file(), offset, longest_header, std::endian::big);
    const auto damaged = [&] {
      fail("{}: no XTC frame starts at byte {}. The file is damaged there, or is not XTC.", name(),
           offset);
    };
    const auto version = bytes.get<int32_t>();
    if (version != xtc_magic && version != large_frame_magic) damaged();
    XtcHeader header{.atoms = bytes.get<uint32_t>()};
    header.frame.step = bytes.get<int32_t>();
    header.frame.time = bytes.get<float>();
    glm::dmat3 edges;
    for (int i = 0; i < 9; ++i) edges[i / 3][i % 3] = nanometre * bytes.get<float>();
    header.frame.cell = Cell::from_edges(edges);
    if (bytes.get<uint32_t>() != header.atoms || header.atoms > max_particles) damaged();

    header.body_size = header.atoms * sizeof(vec3);
    if (header.atoms > most_unpacked_atoms) {
      const auto triple = [&] {
        return ivec3{bytes.get<int32_t>(), bytes.get<int32_t>(), bytes.get<int32_t>()};
      };
      header.packing = {nanometre / bytes.get<float>(), triple(), triple(), bytes.get<int32_t>()};
      const uint64_t size = version == xtc_magic ? bytes.get<uint32_t>() : bytes.get<uint64_t>();
      if (size > file().size()) throw CutShort();
      if (header.atoms > 4 * size) damaged();  // an atom takes at least two bits
      header.body_size = (size + 3) / 4 * 4;
    }
    header.own_size = bytes.position();
    return header;
  }

  std::optional<Place> find_next() override {
    if (next_ == file().size()) return std::nullopt;
    const XtcHeader header = read_header(next_);
    const uint64_t end = next_ + header.own_size + header.body_size;
    if (end > file().size()) throw CutShort();
    return Place{std::exchange(next_, end)};
  }

  Frame decode(Place place, size_t index) const override {
    return decode_into(place, index, allocate_positions);
  }

  Frame decode_into(Place place, size_t index, const PositionAllocator& allocate) const override {
    XtcHeader header = read_header(place.offset);
    ByteReader bytes = ByteReader::of_frame(file(), place.offset + header.own_size,
                                            header.body_size, std::endian::big);
    const std::shared_ptr<vec3> memory = allocate(header.atoms);
    const std::span positions(memory.get(), header.atoms);
    if (header.atoms <= most_unpacked_atoms) {
      for (vec3& position : positions) {
        position = nanometre * vec3{bytes.get<float>(), bytes.get<float>(), bytes.get<float>()};
      }
    } else if (!xtc::unpack(bytes.take(header.body_size), header.packing, positions)) {
      fail("{}: frame {} is damaged: its coordinates cannot be unpacked.", name(), index);
    }
    header.frame.positions = Array<vec3>(memory, positions.size());
    return header.frame;
  }

  uint64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Trajectory> open_xtc(const Opening& opening) {
  return std::make_unique<Xtc>(opening);
}

}  // namespace corpuscle::io
