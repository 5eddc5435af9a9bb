// Amber NetCDF trajectories, through chemfiles.
#include <chemfiles/Frame.hpp>
#include <chemfiles/Trajectory.hpp>
#include <chemfiles/misc.hpp>

#include "io/formats.hpp"

namespace corpuscle {
namespace {

Frame convert(const chemfiles::Frame& read, size_t index) {
  Frame frame{.step = static_cast<int64_t>(index)};
  std::vector<vec3> positions;
  positions.reserve(read.size());
  for (const auto& each : read.positions()) positions.emplace_back(each[0], each[1], each[2]);
  frame.positions = Array(std::move(positions));
  if (const auto velocities = read.velocities()) {
    std::vector<float> values;
    for (const auto& each : *velocities) values.insert(values.end(), each.begin(), each.end());
    frame.columns["velo"] = number_column(std::move(values), 3);
  }
  const auto lengths = read.cell().lengths();
  const auto angles = read.cell().angles();
  frame.cell =
      Cell::from_lengths({lengths[0], lengths[1], lengths[2]}, {angles[0], angles[1], angles[2]});
  return frame;
}

class NetCdf final : public Trajectory {
 public:
  NetCdf(InputPointer input, Warn warn) : Trajectory(std::move(input), std::move(warn)) {
    const std::string start = file().read(0, 4);
    if (!start.starts_with("CDF")) {
      fail("{}: this is {}, not an Amber NetCDF trajectory.", name(),
           start == "\x89HDF" ? "an HDF5 file" : "some other file");
    }
    chemfiles::set_warning_callback([](const std::string&) {});  // it repeats each error
    try {
      reader_.emplace(file().unpacked_path(), 'r', "Amber NetCDF");
      whole_ = promised_ = reader_->nsteps();
    } catch (const std::exception& error) {
      fail("{}: cannot be read as Amber NetCDF: {}.", name(), error.what());
    }
    // The header's count may run ahead of the file. A bisection finds the last frame that reads.
    if (whole_ == 0 || can_read(whole_ - 1)) return;
    size_t good = 0;
    for (size_t bad = whole_ - 1; good < bad;) {
      const size_t middle = (good + bad) / 2;
      can_read(middle) ? good = middle + 1 : bad = middle;
    }
    whole_ = good;
  }

 private:
  bool can_read(size_t index) const {
    try {
      decode({}, index);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  std::optional<Place> find_next() override {
    if (found_ == promised_) return std::nullopt;
    if (found_++ == whole_) throw CutShort();
    return Place{};
  }

  Frame decode(Place /*place*/, size_t index) const override {
    const std::scoped_lock lock(mutex_);
    try {
      return convert(reader_->read_step(index), index);
    } catch (const std::exception& error) {
      fail("{}: frame {} cannot be read: {}.", name(), index, error.what());
    }
  }

  mutable std::mutex mutex_;
  mutable std::optional<chemfiles::Trajectory> reader_;
  size_t promised_ = 0;
  size_t whole_ = 0;
  size_t found_ = 0;
};

}  // namespace

std::unique_ptr<Trajectory> open_netcdf(InputPointer file, Warn warn) {
  return std::make_unique<NetCdf>(std::move(file), std::move(warn));
}

}  // namespace corpuscle
