// DCD as NAMD writes it: records between their lengths, with the cell before each frame.
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/export/frame_files.hpp"
#include "io/molecular/structures/title_marks.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

/// The offset in the file of the header's twenty control numbers.
constexpr size_t control_offset = 8;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

void write_record(OutputFile& file, std::string_view bytes) {
  file.write_raw(static_cast<uint32_t>(bytes.size()));
  file.write(bytes);
  file.write_raw(static_cast<uint32_t>(bytes.size()));
}

}  // namespace

void write_dcd_frame(OutputFile& file, const Coordinates& frame) {
  constexpr size_t header_bytes = 196;
  if (file.size() == 0) {
    // Its steps and time step are not known yet, so it counts frames.
    std::vector<int32_t> control(20);
    control[2] = 1;
    control[9] = std::bit_cast<int32_t>(static_cast<float>(1 / picoseconds_per_akma));
    control[10] = 1;  // it has a cell
    control[19] = 24;
    write_record(file, "CORD" + bytes_of(control));
    write_record(file, bytes_of(std::vector{1}) +
                           text("{:80}", "Written by Corpuscle" + periodicity_mark(frame.cell)));
    write_record(file, bytes_of(std::vector{static_cast<int32_t>(frame.positions.size())}));
  }
  const size_t start = file.size();
  const auto cell =
      frame.cell ? frame.cell->lengths_and_angles() : std::array{0., 0., 0., 90., 90., 90.};
  const auto cosine = [&](size_t place) { return std::sin(glm::radians(90 - cell[place])); };
  write_record(file,
               bytes_of(std::vector{cell[0], cosine(5), cell[1], cosine(4), cosine(3), cell[2]}));
  std::vector<float> values(frame.positions.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(frame.positions[i][axis]);
    write_record(file, bytes_of(values));
  }
  count_dcd_frames(file, (file.size() - header_bytes) / (file.size() - start));
}

void count_dcd_frames(OutputFile& file, size_t frames) {
  file.overwrite(control_offset, bytes_of(std::vector{static_cast<int32_t>(frames)}));
}

void time_dcd(OutputFile& file, double start, double interval) {
  // A time is a count of steps, so a start between two frames needs steps that are finer.
  const double frames = interval > 0 ? std::clamp(start / interval, 0.0, 2e9) : 0;
  const int32_t steps_a_frame =
      frames < 2e6 && std::abs(frames - std::round(frames)) > 1e-3 ? 1000 : 1;
  file.overwrite(control_offset + 4,
                 bytes_of(std::vector{static_cast<int32_t>(std::lround(frames * steps_a_frame)),
                                      steps_a_frame}));
  file.overwrite(
      control_offset + 36,
      bytes_of(std::vector{static_cast<float>(interval / steps_a_frame / picoseconds_per_akma)}));
}

}  // namespace corpuscle::io
