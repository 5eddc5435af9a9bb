// What both back ends decide on the host: the grid, and the slabs in which it can be held.
#include "surface/quicksurf.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "surface/slab_builder.hpp"

namespace corpuscle::surface {
namespace {

constexpr std::string_view cure = "Use a larger spacing, a smaller radius scale or fewer atoms.";

/// In σ. Cutting at 3.5 loses under 0.3% of the volume at an isovalue of 0.5. A lower isovalue
/// moves the cut outward, so that what is lost stays the same share of it.
double cutoff(double isovalue) {
  return std::sqrt(3.5 * 3.5 + 2 * std::log(std::max(0.5 / isovalue, 1.0)));
}

SurfaceGrid make_surface_grid(const QuickSurfOptions& options, dvec3 origin) {
  const double cut = cutoff(options.isovalue);
  SurfaceGrid grid{
      .anchor = glm::round(origin / options.spacing) * options.spacing - origin,
      .spacing = static_cast<float>(options.spacing),
      .points_per_length = static_cast<float>(1 / options.spacing),
      .reach_per_radius = static_cast<float>(cut * options.radius_scale / options.spacing),
      .exponent_at_reach = static_cast<float>(-cut * cut / 2 * std::numbers::log2e),
      .isovalue = static_cast<float>(options.isovalue)};
  if (!options.within) return grid;
  const glm::dmat3 to_fractions = options.within->to_periodic_fractions();
  grid.is_cut = true;
  grid.first_fractions = to_fractions * (origin + dvec3(grid.anchor) - options.within->corner);
  for (int axis = 0; axis < 3; ++axis)
    grid.fraction_steps[axis] = glm::transpose(to_fractions)[axis] * options.spacing;
  return grid;
}

double grid_bytes(const PairCensus& census, uint64_t bricks) {
  constexpr double bytes_per_pair = 16;
  constexpr double bytes_per_brick = brick_points * sizeof(float) + brick_rows * 10;
  return bytes_per_pair * census.pairs +
         bytes_per_brick * std::max<uint64_t>(bricks, census.most_of_one_particle);
}

class SlabbedQuickSurf final : public QuickSurf {
 public:
  SlabbedQuickSurf(Device& device, MakeSlabBuilder make_builder)
      : device_(device), make_builder_(make_builder), builder_(make_builder(device)) {}

  MeshSize sample(const ParticleView& particles, const QuickSurfOptions& options,
                  Progress& progress) override {
    parts_.clear();
    size_ = {};
    if (particles.count == 0) return size_;
    particles_ = particles;
    grid_ = make_surface_grid(options, particles.origin);
    const PairCensus census = builder_->survey(particles, grid_);
    if (census.pairs >= PairCensus::too_many) {
      throw OutOfMemory(
          text("A surface grid with spacing {:g} is too large to hold for these particles. {}",
               grid_.spacing, cure));
    }
    is_sampled_ = count_part(census, whole_share, progress);
    if (!is_sampled_) count_in_slabs(census, progress);
    return size_;
  }

  void write(Vertex* vertices, Triangle* triangles) override {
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

 private:
  /// The shares of free memory that a grid may take. The rest is for its mesh.
  static constexpr double whole_share = 0.5;
  static constexpr double slab_share = 0.125;
  static constexpr double layer_share = 0.7;
  /// Each slab looks at every particle, and is sampled twice.
  static constexpr int most_slabs = 512;

  struct Part {
    Slab slab;
    MeshSize before;
  };

  /// Adds the surveyed slab to the mesh, unless it needs more than a share of memory.
  bool count_part(const PairCensus& census, double share, Progress& progress) {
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
                           grid_.spacing, with_commas(most_triangles), cure));
  }

  /// Halves slabs until they fit, from the lowest up.
  void count_in_slabs(const PairCensus& whole, Progress& progress) {
    const double whole_bytes = needed_bytes_;
    builder_ = make_builder_(device_);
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

  [[noreturn]] void refuse(double bytes) const {
    throw OutOfMemory(
        text("A surface grid with spacing {:g} needs at least {}, which is too much even in slabs "
             "for the {} that {} has. {}",
             grid_.spacing, size_in_words(bytes), size_in_words(held_bytes_ + device_.available()),
             device_.name(), cure));
  }

  Device& device_;
  MakeSlabBuilder make_builder_;
  std::unique_ptr<SlabBuilder> builder_;
  ParticleView particles_;
  SurfaceGrid grid_{};
  std::vector<Part> parts_;
  MeshSize size_;
  bool is_sampled_ = false;  ///< whether the builder holds the whole grid
  double held_bytes_ = 0;
  double needed_bytes_ = 0;  ///< by the latest slab
};

}  // namespace

double gaussian_reach(const QuickSurfOptions& options) {
  return cutoff(options.isovalue) * options.radius_scale;
}

std::unique_ptr<QuickSurf> quicksurf_by_slabs(Device& device, MakeSlabBuilder make_builder) {
  return std::make_unique<SlabbedQuickSurf>(device, make_builder);
}

}  // namespace corpuscle::surface
