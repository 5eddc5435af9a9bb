#pragma once

#include <functional>

#include "base/progress.hpp"
#include "render/projection/projector.hpp"
#include "render/projection/pyramid.hpp"
#include "render/projection/refinement.hpp"

namespace corpuscle::render {

template <class Loops>
class ProjectorOn final : public Projector {
 public:
  explicit ProjectorOn(Device& device) : device_(device), loops_(device) {}

  void project(const Projection& projection, const scene::View& view) override {
    const Footprints footprints(projection, view, device_);
    const bool is_mean = projection.is_mean();
    const size_t pixels = size_t{1} * view.image.x * view.image.y;
    float* values = values_.resize(pixels);
    const float empty = is_mean ? NAN : 0;
    const std::optional<ProjectionPyramid> pyramid = summed(footprints, is_mean);
    if (!pyramid) {
      vec2* nothing = texels_.resize(pixels);
      loops_.for_each(pixels, [=] CORPUSCLE_HD(size_t i) {
        values[i] = empty;
        nothing[i] = vec2(0);
      });
      return loops_.finish("projecting");
    }
    const vec2* texels = gathered(*pyramid, footprints.window_corner, view.image);
    const double per_area =
        1 / (pyramid->per_quantum * footprints.pixel_size * footprints.pixel_size);
    const double unit = is_mean ? 1 / pyramid->per_value : 0;
    const size_t width = view.image.x;
    loops_.for_each(pixels, [=] CORPUSCLE_HD(size_t i) {
      constexpr float fewest_quanta = 1e4F;  // with which a mean has four digits
      const vec2 sums = texels[i];
      const size_t row = i / width;
      const bool is_empty = (is_mean && sums.x < fewest_quanta) ||
                            !footprints.is_in_cell(dvec2(i % width, row) + 0.5);
      values[i] = is_empty
                      ? empty
                      : static_cast<float>(is_mean ? unit * sums.y / sums.x : per_area * sums.x);
    });
    loops_.finish("projecting");
  }

  std::vector<float> values() override { return values_.download(); }

  void colour(const ProjectionScale& scale, std::vector<Rgba>& pixels) override {
    const float* values = values_.data();
    // A mean fades where a pixel has under a few thousandths of its even share of the mass.
    const auto faint_quanta =
        static_cast<float>(0.003 * all_quanta / static_cast<double>(values_.size()));
    const vec2* texels = texels_.data();
    Rgba* colours = colours_.resize(values_.size());
    const float low = scaled(static_cast<float>(scale.ends.low), scale.is_logarithmic);
    const float high = scaled(static_cast<float>(scale.ends.high), scale.is_logarithmic);
    loops_.for_each(values_.size(), [=] CORPUSCLE_HD(size_t i) {
      const float value = values[i];
      const float place =
          scaled(scale.is_logarithmic ? fmaxf(value, 0) : value, scale.is_logarithmic);
      const float opacity = !(fabsf(value) < HUGE_VALF) ? 0
                            : scale.opaque_from > 0     ? fminf(value / scale.opaque_from, 1)
                                                        : fminf(texels[i].x / faint_quanta, 1);
      colours[i] = (scale.palette.at((place - low) / (high - low)) & 0xffffffU) |
                   static_cast<Rgba>(rintf(255 * opacity)) << 24;
    });
    loops_.finish("colouring a projection");
    pixels.resize(values_.size());
    device_.copy(pixels.data(), colours, pixels.size() * sizeof(Rgba));
  }

  std::optional<Range> range(bool logarithms) override {
    const float* values = values_.data();
    const vec2 none(HUGE_VALF, -HUGE_VALF);
    const vec2 found = loops_.reduce(
        values_.size(), none,
        [=] CORPUSCLE_HD(size_t i) {
          const float value = scaled(values[i], logarithms);
          return fabsf(value) < HUGE_VALF ? vec2(value) : none;
        },
        [] CORPUSCLE_HD(vec2 a, vec2 b) { return vec2(fminf(a.x, b.x), fmaxf(a.y, b.y)); });
    return found.x <= found.y ? std::optional(Range{found.x, found.y}) : std::nullopt;
  }

  std::vector<int64_t> histogram(bool logarithms, Range range, uint32_t bins) override {
    const float* values = values_.data();
    const double per_bin = range.high > range.low ? bins / (range.high - range.low) : 0;
    counts_.upload(std::vector<int64_t>(bins));
    loops_.tally(
        counts_.data(), bins, values_.size(),
        [=] CORPUSCLE_HD(size_t i, Tally tally) {
          const float value = scaled(values[i], logarithms);
          if (fabsf(value) < HUGE_VALF)
            tally.add(
                static_cast<uint32_t>(glm::clamp((value - range.low) * per_bin, 0.0, bins - 1.0)));
        },
        unwatched());
    loops_.finish("scaling a projection");
    return counts_.download();
  }

  // The rest is public only because CUDA takes no lambda from a private function.

  CORPUSCLE_HD static float scaled(float value, bool is_logarithmic) {
    return is_logarithmic ? logf(value) : value;
  }

  /// Adds every particle to its level. Gives nothing if none is in view.
  std::optional<ProjectionPyramid> summed(const Footprints& footprints, bool is_mean) {
    if (footprints.count == 0 || !(footprints.window_size.x * footprints.window_size.y > 0))
      return std::nullopt;
    ProjectionPyramid pyramid(footprints.window_size, footprints.count);
    const dvec2 most = loops_.reduce(
        footprints.count, dvec2(0),
        [=] CORPUSCLE_HD(size_t i) {
          dvec2 sum(0);
          footprints.for_each(i, [&](const Footprint& each) {
            sum += pyramid.most_within(each) * dvec2(1, fabsf(each.value));
          });
          return sum;
        },
        std::plus<>());
    if (!(most.x > 0)) return std::nullopt;
    // The quanta are as small as lets all that is in view fit in one texel.
    pyramid.per_quantum = all_quanta / most.x;
    pyramid.per_value = most.y > 0 ? most.x / most.y : 1;
    int64_t* sums = pyramid.masses = sums_.resize(pyramid.texels * (is_mean ? 2 : 1));
    if (is_mean) pyramid.weighted = sums + pyramid.texels;
    loops_.for_each(sums_.size(), [=] CORPUSCLE_HD(size_t i) { sums[i] = 0; });
    loops_.for_each_slowly(
        footprints.count,
        [=] CORPUSCLE_HD(size_t i) {
          footprints.for_each(i, [&](const Footprint& each) { pyramid.add(each); });
        },
        unwatched());
    return pyramid;
  }

  /// Hands each level's mass down to the next finer, and that of the finest to the pixels.
  const vec2* gathered(const ProjectionPyramid& pyramid, dvec2 window_corner, glm::ivec2 image) {
    vec2* texels = texels_.resize(size_t{1} * image.x * image.y);
    for (int k = pyramid.count - 1; k >= 0; --k) {
      const ProjectionPyramid::Level& level = pyramid.levels[k];
      const size_t first = level.first;
      const bool is_coarsest = k == pyramid.count - 1;
      if (!is_coarsest) {
        const glm::ivec2 coarser = pyramid.levels[k + 1].size;
        refine(coarser, level.size, dvec2(0), dvec2(coarser) / dvec2(level.size));
      }
      loops_.for_each(size_t{1} * level.size.x * level.size.y, [=] CORPUSCLE_HD(size_t i) {
        texels[i] = (is_coarsest ? vec2(0) : texels[i]) + pyramid.at(first + i);
      });
    }
    const ProjectionPyramid::Level& finest = pyramid.levels[0];
    if (pyramid.window != dvec2(image))
      refine(finest.size, image, -window_corner * finest.texels_per_pixel, finest.texels_per_pixel);
    return texels;
  }

  /// Replaces an image with a finer one, whose corner and texels measure `start` and `step` in the
  /// texels of the first.
  void refine(glm::ivec2 from, glm::ivec2 to, dvec2 start, dvec2 step) {
    vec2* texels = texels_.data();
    vec2* widened = widened_.resize(size_t{1} * to.x * from.y);
    const size_t width = to.x;
    loops_.for_each(widened_.size(), [=] CORPUSCLE_HD(size_t i) {
      const auto x = static_cast<double>(i % width);
      widened[i] = TexelRow{texels + i / width * from.x, 1, from.x}.between(
          start.x + step.x * x, start.x + step.x * (x + 1));
    });
    loops_.for_each(width * to.y, [=] CORPUSCLE_HD(size_t i) {
      const size_t row = i / width;
      const auto y = static_cast<double>(row);
      texels[i] = TexelRow{widened + i % width, width, from.y}.between(start.y + step.y * y,
                                                                       start.y + step.y * (y + 1));
    });
  }

 private:
  static constexpr double all_quanta = 0x1p61;

  Device& device_;
  Loops loops_;
  Buffer<int64_t> sums_{device_};
  Buffer<vec2> texels_{device_};
  Buffer<vec2> widened_{device_};
  Buffer<float> values_{device_};
  Buffer<Rgba> colours_{device_};
  Buffer<int64_t> counts_{device_};
};

}  // namespace corpuscle::render
