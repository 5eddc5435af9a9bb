#include "ils/average.hpp"

#include "base/ranges.hpp"

namespace corpuscle::ils {

MapAverage::MapAverage(Backend& backend)
    : device_(backend.device()), sums_(backend.make<MapSums>()) {}

void MapAverage::reset(const Lattice& lattice, int most_blocks, double max_energy) {
  if (lattice.size() != lattice_.size()) blocks_.clear();
  lattice_ = lattice;
  most_blocks_ = most_blocks;
  max_energy_ = max_energy;
  block_length_ = 1;
  while (blocks_.size() < most_blocks_) blocks_.push_back({Buffer<double>(device_)});
  for (Block& block : blocks_) block.frames = 0;
  region_energies_.clear();
}

void MapAverage::add(size_t place, const float* energies) {
  if (has(place)) return;
  while (place / block_length_ >= most_blocks_) double_block_length();
  Block& block = blocks_[place / block_length_];
  const size_t voxels = lattice_.size();
  const double region =
      sums_->add(voxels, energies, block.log_sums.resize(voxels), block.frames == 0);
  region_energies_[place] = region;
  ++block.frames;
}

void MapAverage::gather(Communicator& ranks) {
  const size_t longest = std::ranges::max(ranks.gather(block_length_));
  while (block_length_ < longest) double_block_length();
  Buffer<double> arrived(device_);
  for (Block& block : blocks_) {
    bool has_sums = block.frames > 0;
    ranks.funnel(
        has_sums && !ranks.is_first() ? 1 : 0, 1,
        [&](IndexRange) { return std::string(bytes_of<double>(block.log_sums.download())); },
        [&](std::string_view bytes) {
          Buffer<double>& into = has_sums ? arrived : block.log_sums;
          device_.copy(into.resize(lattice_.size()), bytes.data(), bytes.size());
          if (std::exchange(has_sums, true))
            sums_->merge(lattice_.size(), arrived.data(), block.log_sums.data());
        });
    if (const size_t frames = ranks.sum(block.frames); ranks.is_first()) block.frames = frames;
  }

  struct Entry {
    size_t place;
    double energy;
  };
  const auto own =
      mapped(region_energies_, [](const auto& each) { return Entry{each.first, each.second}; });
  std::vector<Entry> all;
  ranks.funnel(bytes_of<Entry>(own), [&](std::string_view bytes) { append_values(bytes, all); });
  for (const Entry& each : all) region_energies_[each.place] = each.energy;
}

void MapAverage::double_block_length() {
  for (size_t b = 1; b < most_blocks_; ++b) {
    Block& from = blocks_[b];
    Block& into = blocks_[b / 2];
    if (into.frames == 0) {
      std::swap(from, into);
    } else if (from.frames > 0) {
      sums_->merge(lattice_.size(), from.log_sums.data(), into.log_sums.data());
      into.frames += std::exchange(from.frames, 0);
    }
  }
  block_length_ *= 2;
}

AveragedMap MapAverage::result() {
  MapBlocks filled;
  for (const Block& block : blocks_) {
    if (block.frames == 0) continue;
    filled.log_sums[filled.count] = block.log_sums.data();
    filled.frames[filled.count++] = static_cast<float>(block.frames);
  }
  const size_t voxels = lattice_.size();
  Buffer<float> energies(device_);
  Buffer<float> errors(device_);
  sums_->resolve(voxels, filled, static_cast<float>(max_energy_), energies.resize(voxels),
                 filled.count > 1 ? errors.resize(voxels) : nullptr);
  return {{lattice_, Array(std::move(energies))},
          Array(std::move(errors)),
          frames(),
          static_cast<size_t>(filled.count)};
}

std::vector<ConvergencePoint> MapAverage::convergence(std::optional<uint32_t> voxel) const {
  constexpr size_t most_points = 400;
  const size_t every = frames() / most_points + 1;
  std::vector<ConvergencePoint> points;
  double region_sum = empty_log_sum;
  double voxel_sum = empty_log_sum;
  size_t count = 0;
  size_t in_block = 0;
  for (const auto& [place, energy] : region_energies_) {
    region_sum = log_add(region_sum, -energy);
    ++count;
    const Block& block = blocks_[place / block_length_];
    const bool ends_block = ++in_block == block.frames;
    if (!ends_block && count % every != 0) continue;
    const auto mean = [&](double log_sum) {
      return std::min(std::log(static_cast<double>(count)) - log_sum, max_energy_);
    };
    points.push_back({count, mean(region_sum)});
    if (ends_block) in_block = 0;
    if (!ends_block || !voxel) continue;
    double log_sum = 0;
    device_.copy(&log_sum, block.log_sums.data() + *voxel, sizeof log_sum);
    voxel_sum = log_add(voxel_sum, log_sum);
    points.back().voxel = mean(voxel_sum);
  }
  return points;
}

}  // namespace corpuscle::ils
