// DCD as NAMD writes it: records between their lengths, with the cell before each frame.
#include <bit>

#include "io/fluid_files.hpp"

namespace corpuscle {
namespace {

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

void write_dcd_frame(OutputFile& file, const Fluid& fluid) {
  constexpr size_t header_bytes = 196;
  constexpr size_t count_offset = 8;
  if (file.size() == 0) {
    // Its steps and time step are not known yet, so it counts frames.
    std::vector<int32_t> control(20);
    control[2] = 1;
    control[9] = std::bit_cast<int32_t>(1 / 0.04888821F);  // one ps, in CHARMM's unit
    control[10] = 1;                                       // it has a cell
    control[19] = 24;
    write_record(file, "CORD" + bytes_of(control));
    write_record(
        file, bytes_of(std::vector{1}) + text("{:80}", "Written by Corpuscle, in reduced units"));
    write_record(file, bytes_of(std::vector{static_cast<int32_t>(fluid.size())}));
  }
  const size_t start = file.size();
  write_record(file, bytes_of(std::vector{fluid.box.x, 0.0, fluid.box.y, 0.0, 0.0, fluid.box.z}));
  std::vector<float> values(fluid.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(fluid.wrapped(i)[axis]);
    write_record(file, bytes_of(values));
  }
  const size_t frames = (file.size() - header_bytes) / (file.size() - start);
  file.overwrite(count_offset, bytes_of(std::vector{static_cast<int32_t>(frames)}));
}

}  // namespace corpuscle
