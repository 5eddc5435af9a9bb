// A thread to a triangle, sphere or stick lowers each pixel's key of depth and number, by an atomic
// minimum. Then a thread to a pixel works out what its winner looks like there.
#pragma once

#include <glm/vector_relational.hpp>

#include "compute/atomics.hpp"
#include "compute/buffer.hpp"
#include "compute/fast_math.hpp"
#include "data/geometry.hpp"
#include "render/passes/rasteriser.hpp"

namespace corpuscle::render {
namespace raster {

constexpr uint64_t no_key = UINT64_MAX;
/// The widest shape, in pixels, that a thread draws. A wider one would hold up its warp.
constexpr float widest = 24;

enum class Extent { none, small, large };

struct Pixels {
  Extent extent = Extent::none;
  glm::ivec2 low{0};
  glm::ivec2 high{-1};
};

CORPUSCLE_HD inline void lower(uint64_t& place, float depth, uint32_t number) {
  const uint64_t key = uint64_t{glm::floatBitsToUint(depth)} << 32 | number;
#ifdef __CUDA_ARCH__
  if (key < place) atomicMin(reinterpret_cast<unsigned long long*>(&place), key);
#else
  const std::atomic_ref shared(place);
  uint64_t before = shared.load(std::memory_order_relaxed);
  while (key < before && !shared.compare_exchange_weak(before, key, std::memory_order_relaxed)) {
  }
#endif
}

CORPUSCLE_HD inline float pixel_size_at(const RasterView& view, float depth) {
  return view.pixel_size * (view.orthographic ? 1 : depth / view.target_depth);
}

/// The pixels whose samples, which lie at whole numbers, are in a box.
CORPUSCLE_HD inline Pixels pixels_in(const RasterView& view, vec2 low, vec2 high) {
  const vec2 first = glm::max(glm::ceil(low), vec2(0));
  const vec2 last = glm::min(glm::floor(high), vec2(view.size - 1));
  if (first.x > last.x || first.y > last.y) return {};
  if (high.x - low.x > widest || high.y - low.y > widest) return {Extent::large};
  return {Extent::small, first, last};
}

CORPUSCLE_HD inline float height_over_plane(const RasterView& view, vec3 point) {
  return glm::dot(view.clip_plane, vec4(point, 1));
}

/// Clips the pixels of a solid that lies between two heights over the clipping plane. A solid that
/// a plane passes through is left to OpenGL.
CORPUSCLE_HD inline Pixels after_clipping(const RasterView& view, Pixels pixels, float low,
                                          float high) {
  if (!view.is_cut || pixels.extent == Extent::none) return pixels;
  if (low > 0 || high < -view.clip_thickness) return {};
  return high > 0 || low < -view.clip_thickness ? Pixels{Extent::large} : pixels;
}

/// The pixels that a sphere may cover as it moves from one place to another, as the eye sees them.
CORPUSCLE_HD inline Pixels pixels_along(const RasterView& view, vec3 from, vec3 to, float radius) {
  if (fminf(from.z, to.z) > radius && !view.orthographic) return {};
  if (-fmaxf(from.z, to.z) - 2 * radius < view.target_depth / 100) return {Extent::large};
  vec2 low(HUGE_VALF);
  vec2 high(-HUGE_VALF);
  for (int end = 0; end < 2; ++end) {
    const vec3 centre = end == 0 ? from : to;
    const vec2 middle = vec2(centre) / pixel_size_at(view, -centre.z) - view.first_pixel;
    const vec2 slope = view.orthographic ? vec2(0) : vec2(centre) / centre.z;
    const vec2 reach =
        radius * glm::sqrt(1.0F + slope * slope) / pixel_size_at(view, -centre.z - radius);
    low = glm::min(low, middle - reach);
    high = glm::max(high, middle + reach);
  }
  const vec2 heights(height_over_plane(view, from), height_over_plane(view, to));
  return after_clipping(view, pixels_in(view, low, high), fminf(heights.x, heights.y) - radius,
                        fmaxf(heights.x, heights.y) + radius);
}

/// A pixel's line of sight, where that passes a point.
struct Sight {
  vec3 offset;  ///< from the point to the line, at the point's depth
  vec3 back;    ///< toward the eye

  CORPUSCLE_HD Sight(const RasterView& view, vec2 pixel, vec3 point) {
    const vec3 beside((pixel + view.first_pixel) * pixel_size_at(view, -point.z), point.z);
    offset = beside - point;
    back = view.orthographic ? vec3(0, 0, 1) : -glm::normalize(beside);
  }
};

class ProjectedTriangle {
 public:
  CORPUSCLE_HD ProjectedTriangle(const RasterJob& job, uint32_t number)
      : job_(job), corners_(static_cast<const Triangle*>(job.links)[number]) {
    const float pixels_per_length = reciprocal(job.view.pixel_size);
    for (int k = 0; k < 3; ++k) {
      const vec3 point = job.view.to_eye * vec4(vertex(k).position, 1);
      const float scale =
          pixels_per_length *
          (job.view.orthographic ? 1 : job.view.target_depth * reciprocal(-point.z));
      depths_[k] = -point.z;
      heights_[k] = height_over_plane(job.view, point);
      // On OpenGL's grid of 256ths of a pixel, the sums of weights() are exact.
      places_[k] =
          glm::floor((vec2(point) * scale - job.view.first_pixel) * 256.0F + 0.5F) / 256.0F;
    }
    facing_ = glm::sign(cross(places_[1] - places_[0], places_[2] - places_[0]));
  }

  CORPUSCLE_HD Pixels pixels() const {
    const float nearest = 0.01F * job_.view.target_depth;
    if (fminf(depths_.x, fminf(depths_.y, depths_.z)) < nearest) {
      const bool is_behind = fmaxf(depths_.x, fmaxf(depths_.y, depths_.z)) < nearest;
      return {is_behind && !job_.view.orthographic ? Extent::none : Extent::large};
    }
    if (facing_ == 0 || (facing_ < 0 && !job_.view.is_cut)) return {};
    const Pixels all = pixels_in(job_.view, glm::min(places_[0], glm::min(places_[1], places_[2])),
                                 glm::max(places_[0], glm::max(places_[1], places_[2])));
    return after_clipping(job_.view, all, fminf(heights_.x, fminf(heights_.y, heights_.z)),
                          fmaxf(heights_.x, fmaxf(heights_.y, heights_.z)));
  }

  /// 0 where it misses. An edge that two triangles share belongs to both.
  CORPUSCLE_HD float depth_at(vec2 pixel) const {
    const vec3 shares = weights(pixel);
    if (shares.x < 0 || shares.y < 0 || shares.z < 0) return 0;
    return glm::dot(shares, depths_) / (shares.x + shares.y + shares.z);
  }

  CORPUSCLE_HD Fragment fragment_at(vec2 pixel, float depth) const {
    const vec3 shares = weights(pixel);
    vec3 normal(0);
    vec3 colour(0);
    for (int k = 0; k < 3; ++k) {
      const uint32_t bits = vertex(k).normal;
      normal += shares[k] * vec3(ivec3(bits << 22, bits << 12, bits << 2) >> 22);
      colour += shares[k] * unpack_colour(vertex(k).colour);
    }
    normal = job_.view.to_eye * vec4(normal, 0);
    return {depth, pack_colour(colour / (shares.x + shares.y + shares.z)),
            pack_normal(normal / fmaxf(glm::length(normal), 1e-30F)) |
                (facing_ < 0 ? uint32_t{Fragment::inside} : 0),
            no_particle};
  }

  CORPUSCLE_HD void leave(uint32_t place) const {
    static_cast<Triangle*>(job_.leftovers)[place] = corners_;
  }

 private:
  CORPUSCLE_HD static float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
  CORPUSCLE_HD const Vertex& vertex(int k) const {
    return static_cast<const Vertex*>(job_.points)[corners_[k]];
  }
  CORPUSCLE_HD vec3 weights(vec2 pixel) const {
    const vec2 a = places_[0] - pixel;
    const vec2 b = places_[1] - pixel;
    const vec2 c = places_[2] - pixel;
    const vec3 areas = facing_ * vec3(cross(b, c), cross(c, a), cross(a, b));
    return job_.view.orthographic ? areas : areas * (depths_.x / depths_);
  }

  const RasterJob& job_;
  Triangle corners_;
  vec2 places_[3];
  vec3 depths_;
  vec3 heights_;
  float facing_;  ///< 1 from the front, and -1 from behind
};

/// As shaders/sphere.frag draws it.
class ProjectedSphere {
 public:
  CORPUSCLE_HD ProjectedSphere(const RasterJob& job, uint32_t number)
      : job_(job),
        ball_(static_cast<const Ball*>(job.points)[number]),
        centre_(job.view.to_eye * vec4(ball_.centre, 1)),
        radius_(fmaxf(ball_.radius, 0.6F * pixel_size_at(job.view, -centre_.z))) {}

  CORPUSCLE_HD Pixels pixels() const {
    return ball_.radius > 0 ? pixels_along(job_.view, centre_, centre_, radius_) : Pixels{};
  }

  CORPUSCLE_HD float depth_at(vec2 pixel) const {
    vec3 outward;
    return meets(pixel, outward) ? -centre_.z - outward.z : 0;
  }

  CORPUSCLE_HD Fragment fragment_at(vec2 pixel, float depth) const {
    vec3 outward;
    meets(pixel, outward);
    return {depth, ball_.colour, pack_normal(glm::normalize(outward)), ball_.particle};
  }

  CORPUSCLE_HD void leave(uint32_t place) const {
    static_cast<Ball*>(job_.leftovers)[place] = ball_;
  }

 private:
  CORPUSCLE_HD bool meets(vec2 pixel, vec3& outward) const {
    const auto [offset, back] = Sight(job_.view, pixel, centre_);
    const vec3 closest = offset - glm::dot(offset, back) * back;
    const float half_chord_squared = radius_ * radius_ - glm::dot(closest, closest);
    outward = closest + sqrtf(fmaxf(half_chord_squared, 0)) * back;
    return half_chord_squared >= 0;
  }

  const RasterJob& job_;
  Ball ball_;
  vec3 centre_;
  float radius_;
};

/// As shaders/stick.vert and shaders/stick.frag draw it.
class ProjectedStick {
 public:
  CORPUSCLE_HD ProjectedStick(const RasterJob& job, uint32_t number)
      : job_(job), bond_(static_cast<const Bond*>(job.links)[number]) {
    const vec3 span = ball(bond_.second).centre - ball(bond_.first).centre;
    const vec3 fractions = glm::abs(job.to_periodic_fractions * span);
    half_length_ =
        fmaxf(fractions.x, fmaxf(fractions.y, fractions.z)) > 0.5F ? 0 : glm::length(span) / 2;
    middle_ = job.view.to_eye * vec4(ball(bond_.first).centre + span / 2.0F, 1);
    axis_ = job.view.to_eye * vec4(glm::normalize(span), 0);
    radius_ = fmaxf(job.stick_radius > 0 ? job.stick_radius : ball(bond_.first).radius,
                    0.6F * pixel_size_at(job.view, -middle_.z));
  }

  CORPUSCLE_HD Pixels pixels() const {
    if (half_length_ == 0) return {};
    return pixels_along(job_.view, middle_ - half_length_ * axis_, middle_ + half_length_ * axis_,
                        radius_);
  }
  CORPUSCLE_HD float depth_at(vec2 pixel) const {
    vec3 hit;
    return meets(pixel, hit) ? -middle_.z - hit.z : 0;
  }
  CORPUSCLE_HD Fragment fragment_at(vec2 pixel, float depth) const {
    vec3 hit;
    meets(pixel, hit);
    const Ball& owner = ball(glm::dot(hit, axis_) < 0 ? bond_.first : bond_.second);
    return {depth, owner.colour, pack_normal(glm::normalize(across(hit))), owner.particle};
  }
  CORPUSCLE_HD void leave(uint32_t place) const {
    static_cast<Bond*>(job_.leftovers)[place] = bond_;
  }

 private:
  CORPUSCLE_HD const Ball& ball(uint32_t number) const {
    return static_cast<const Ball*>(job_.points)[number];
  }
  CORPUSCLE_HD vec3 across(vec3 vector) const { return vector - glm::dot(vector, axis_) * axis_; }

  /// Seen along its axis, the cylinder is a circle. `hit` is measured from its middle.
  CORPUSCLE_HD bool meets(vec2 pixel, vec3& hit) const {
    const auto [offset, back] = Sight(job_.view, pixel, middle_);
    const float a = glm::dot(across(back), across(back));
    const float b = glm::dot(across(back), across(offset));
    const float discriminant =
        b * b - a * (glm::dot(across(offset), across(offset)) - radius_ * radius_);
    hit = offset + (sqrtf(fmaxf(discriminant, 0)) - b) / fmaxf(a, 1e-30F) * back;
    return discriminant > 0 && fabsf(glm::dot(hit, axis_)) <= half_length_;
  }

  const RasterJob& job_;
  Bond bond_;
  vec3 middle_;
  vec3 axis_;
  float half_length_;
  float radius_;
};

}  // namespace raster

template <class Loops>
class RasteriserOn final : public Rasteriser {
 public:
  explicit RasteriserOn(Device& device) : loops_(device), keys_(device), left_(device) {}

  uint32_t draw(const RasterJob& job) override {
    if (job.solids == Solids::triangles) return draw_all<raster::ProjectedTriangle>(job);
    return job.solids == Solids::spheres ? draw_all<raster::ProjectedSphere>(job)
                                         : draw_all<raster::ProjectedStick>(job);
  }

  template <class Solid>
  uint32_t draw_all(const RasterJob& job) {
    const auto width = static_cast<uint32_t>(job.view.size.x);
    uint64_t* keys = keys_.resize(size_t{width} * job.view.size.y);
    uint32_t* left = left_.resize(1);
    loops_.for_each(keys_.size(), [=] CORPUSCLE_HD(size_t i) {
      keys[i] = raster::no_key;
      if (i == 0) *left = 0;
    });
    loops_.for_each(job.count, [=] CORPUSCLE_HD(size_t number) {
      const Solid solid(job, number);
      const raster::Pixels pixels = solid.pixels();
      if (pixels.extent == raster::Extent::large) {
        if (const uint32_t place = add_atomically(*left, 1); place < job.room) solid.leave(place);
      }
      for (int y = pixels.low.y; y <= pixels.high.y; ++y) {
        for (int x = pixels.low.x; x <= pixels.high.x; ++x) {
          if (const float depth = solid.depth_at(vec2(x, y)); depth > 0)
            raster::lower(keys[y * width + x], depth, number);
        }
      }
    });
    loops_.for_each(keys_.size(), [=] CORPUSCLE_HD(size_t i) {
      const uint64_t key = keys[i];
      const glm::uvec2 pixel(static_cast<uint32_t>(i) % width, static_cast<uint32_t>(i) / width);
      job.fragments[i] = key == raster::no_key
                             ? Fragment{Fragment::nothing, 0, 0, 0}
                             : Solid(job, key).fragment_at(
                                   pixel, glm::uintBitsToFloat(static_cast<uint32_t>(key >> 32)));
    });
    return loops_.fetch(left);
  }

 private:
  Loops loops_;
  Buffer<uint64_t> keys_;
  Buffer<uint32_t> left_;
};

}  // namespace corpuscle::render
