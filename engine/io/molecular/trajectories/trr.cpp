// GROMACS's full-precision trajectories: big-endian, in nanometres, as floats or doubles.
#include "io/formats.hpp"
#include "io/stream/byte_reader.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

constexpr int32_t trr_magic = 1993;

/// Sizes are in bytes, and 0 for what the frame lacks.
struct TrrHeader {
  uint64_t own_size = 0;
  uint64_t box = 0;
  uint64_t tensors = 0;  ///< the virial and the pressure
  uint64_t positions = 0;
  uint64_t velocities = 0;
  uint64_t forces = 0;
  uint64_t atoms = 0;
  int32_t step = 0;
  double time = 0;
  bool is_double = false;

  uint64_t body_size() const { return box + tensors + positions + velocities + forces; }
  double real(ByteReader& bytes) const {
    return is_double ? bytes.get<double>() : bytes.get<float>();
  }
};

class Trr final : public Trajectory {
 public:
  using Trajectory::Trajectory;

 private:
  TrrHeader read_header(uint64_t offset) const {
    constexpr size_t longest_header = 256;
    ByteReader bytes(file(), offset, longest_header, std::endian::big);
    const auto damaged = [&] {
      fail("{}: no TRR frame starts at byte {}. The file is damaged there, or is not TRR.", name(),
           offset);
    };
    if (bytes.get<int32_t>() != trr_magic) damaged();
    bytes.take(4);
    bytes.take((bytes.get<uint32_t>() + size_t{3}) / 4 * 4);  // the name of the format
    std::array<uint64_t, 11> sizes{};
    for (uint64_t& size : sizes) size = bytes.get<uint32_t>();
    TrrHeader header{0,        sizes[2], sizes[3] + sizes[4], sizes[7],
                     sizes[8], sizes[9], sizes[10],           bytes.get<int32_t>()};
    bytes.take(4);

    const uint64_t vectors = std::max({header.positions, header.velocities, header.forces});
    header.is_double = header.box > 0 ? header.box == 9 * sizeof(double)
                                      : vectors == 3 * header.atoms * sizeof(double);
    const uint64_t vector_size = 3 * (header.is_double ? sizeof(double) : sizeof(float));
    if (header.box != 0 && header.box != 3 * vector_size) damaged();
    for (const uint64_t size : {header.positions, header.velocities, header.forces}) {
      if (size != 0 && size != header.atoms * vector_size) damaged();
    }
    header.time = header.real(bytes);
    header.real(bytes);  // lambda
    header.own_size = bytes.position();
    return header;
  }

  /// Frames of velocities or forces alone are passed over.
  std::optional<Place> find_next() override {
    while (next_ < file().size()) {
      const TrrHeader header = read_header(next_);
      const uint64_t end = next_ + header.own_size + header.body_size();
      if (end > file().size()) throw CutShort();
      const Place start{std::exchange(next_, end)};
      if (header.positions > 0) return start;
    }
    return std::nullopt;
  }

  Frame decode(Place place, size_t /*index*/) const override {
    const TrrHeader header = read_header(place.offset);
    ByteReader bytes(file(), place.offset + header.own_size, header.body_size(), std::endian::big);
    const auto length = [&] { return angstroms_per_nanometre * header.real(bytes); };
    Frame frame{.step = header.step, .time = header.time};
    if (header.box > 0) {
      glm::dmat3 edges;
      for (int i = 0; i < 9; ++i) edges[i / 3][i % 3] = length();
      frame.cell = Cell::from_edges(edges);
    }
    bytes.take(header.tensors);
    std::vector<vec3> positions(header.atoms);
    for (vec3& position : positions) position = {length(), length(), length()};
    frame.positions = Array(std::move(positions));
    const auto read_column = [&](const char* column, double scale) {
      std::vector<float> values(3 * header.atoms);
      for (float& value : values) value = scale * header.real(bytes);
      frame.columns[column] = number_column(std::move(values), 3);
    };
    if (header.velocities > 0) read_column("velo", angstroms_per_nanometre);
    if (header.forces > 0) read_column("forces", 1 / angstroms_per_nanometre);
    return frame;
  }

  uint64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Trajectory> open_trr(const Opening& opening) {
  return std::make_unique<Trr>(opening);
}

}  // namespace corpuscle::io
