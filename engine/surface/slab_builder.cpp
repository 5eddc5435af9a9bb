#include "surface/slab_builder.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::surface {
namespace {

/// The shares of free memory that a grid may take. The rest is for its mesh.
constexpr double whole_share = 0.5;
constexpr double slab_share = 0.125;
constexpr double layer_share = 0.7;
/// Each slab looks at every particle, and is sampled twice.
constexpr int most_slabs = 512;

double grid_bytes(const PairCensus& census, uint64_t bricks) {
  constexpr double bytes_per_pair = 16;
  constexpr double bytes_per_brick = brick_points * sizeof(float) + brick_rows * 10;
  return bytes_per_pair * census.pairs +
         bytes_per_brick * std::max<uint64_t>(bricks, census.most_of_one_particle);
}

}  // namespace

SurfaceGrid grid_about(dvec3 origin, double spacing, const std::optional<Cell>& within) {
  SurfaceGrid grid{.anchor = glm::round(origin / spacing) * spacing - origin,
                   .spacing = static_cast<float>(spacing),
                   .points_per_length = static_cast<float>(1 / spacing)};
  if (!within) return grid;
  const glm::dmat3 to_fractions = within->to_periodic_fractions();
  grid.is_cut = true;
  grid.first_fractions = to_fractions * (origin + dvec3(grid.anchor) - within->corner);
  for (int axis = 0; axis < 3; ++axis)
    grid.fraction_steps[axis] = glm::transpose(to_fractions)[axis] * spacing;
  return grid;
}

MeshSize SlabMesher::sample(const ParticleView& particles, const SurfaceGrid& grid,
                            Progress& progress) {
  parts_.clear();
  size_ = {};
  if (particles.count == 0) return size_;
  particles_ = particles;
  grid_ = grid;
  const PairCensus census = builder_->survey(particles, grid_);
  if (census.pairs >= PairCensus::too_many) {
    throw OutOfMemory(
        text("A surface grid with spacing {:g} is too large to hold for these particles. {}",
             grid_.spacing, cure_));
  }
  is_sampled_ = count_part(census, whole_share, progress);
  if (!is_sampled_) count_in_slabs(census, progress);
  return size_;
}

void SlabMesher::write(Vertex* vertices, Triangle* triangles) {
  for (const Part& part : parts_) {
    if (!is_sampled_) {
      grid_.slab = part.slab;
      builder_->survey(particles_, grid_);
      builder_->sort([](uint64_t) { return true; }, unwatched());
      builder_->sample(unwatched());
    }
    builder_->write(vertices, triangles, part.before);
  }
}

bool SlabMesher::count_part(const PairCensus& census, double share, Progress& progress) {
  if (census.pairs == 0) return true;
  std::optional<double> room;
  const auto holds = [&](uint64_t bricks) {
    needed_bytes_ = grid_bytes(census, bricks);
    // Asking the device is slow, so a steady frame, which fits in what it already has, does not.
    if (needed_bytes_ <= held_bytes_) return true;
    if (!room) room = held_bytes_ + device_.available();
    return needed_bytes_ <= share * *room;
  };
  if (!holds(0) || !builder_->sort(std::cref(holds), progress)) return false;
  const MeshSize size = builder_->sample(progress);
  held_bytes_ = std::max(held_bytes_, needed_bytes_);
  if (size.triangles > 0) parts_.push_back({grid_.slab, size_});
  size_ = size_ + size;

  constexpr uint64_t most_triangles = 700'000'000;  // OpenGL counts indices in 31 bits
  if (size_.triangles <= most_triangles) return true;
  throw OutOfMemory(text("A surface with spacing {:g} has over the limit of {} triangles. {}",
                         grid_.spacing, with_commas(most_triangles), cure_));
}

void SlabMesher::count_in_slabs(const PairCensus& whole, Progress& progress) {
  const double whole_bytes = needed_bytes_;
  builder_ = make_builder_();
  held_bytes_ = 0;
  if (whole_bytes > most_slabs * slab_share * device_.available()) refuse(whole_bytes);

  const Slab all{whole.bounds.first.z, whole.bounds.last.z + 1};
  for (std::vector left{all}; !left.empty();) {
    const Slab slab = grid_.slab = left.back();
    left.pop_back();
    progress.report(static_cast<double>(slab.first - all.first) / (all.end - all.first));
    Progress within(&progress);
    const bool is_layer = slab.end - slab.first == 1;
    const bool fits = count_part(builder_->survey(particles_, grid_),
                                 is_layer ? layer_share : slab_share, within);
    if (fits ? parts_.size() > most_slabs : is_layer) refuse(whole_bytes);
    if (fits) continue;
    const int middle = slab.first + (slab.end - slab.first) / 2;
    left.insert(left.end(), {{middle, slab.end}, {slab.first, middle}});
  }
}

void SlabMesher::refuse(double bytes) const {
  throw OutOfMemory(
      text("A surface grid with spacing {:g} needs at least {}, which is too much even in slabs "
           "for the {} that {} has. {}",
           grid_.spacing, size_in_words(bytes), size_in_words(held_bytes_ + device_.available()),
           device_.name(), cure_));
}

}  // namespace corpuscle::surface
