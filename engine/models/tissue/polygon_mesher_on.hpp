#pragma once

#include "tissue/polygon_mesher.hpp"
#include "tissue/survey.hpp"
#include "tissue/tessellation.hpp"

namespace corpuscle::tissue {

template <class Loops, class ThreadGrid>
class PolygonMesherOn final : public PolygonMesher {
 public:
  explicit PolygonMesherOn(Device& device) : device_(device), loops_(device) {}

  Rings tessellate(std::span<const Spot> spots, dvec2 box) override {
    spots_.upload(spots);
    const Spot* given = spots_.data();
    tessellation_.build(spots.size(), box, [=] CORPUSCLE_HD(size_t rank) { return given[rank]; });
    return tessellation_.by_rank();
  }

  NumberColumns describe(const Rings& rings, size_t count) override {
    ColumnWriter writer(device_, count);
    const ShapeColumns shapes(writer);
    const RingView view = view_of(rings, device_);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { shapes.write(i, CellShape(view, i)); });
    loops_.finish("measuring cells");
    NumberColumns columns;
    writer.move_to(columns);
    return columns;
  }

  Counts plan(const Rings& rings, const ParticleView& particles,
              const PolygonStyle& style) override {
    const RingView view = view_ = view_of(rings, device_);
    box_ = rings.box;
    given_corners_ = rings.corners.empty() ? nullptr : rings.corners.on(device_).data();
    particles_ = particles;
    style_ = style;
    if (particles.count == 0) return {0, 0};
    uint32_t* ends = ends_.resize(particles.count);
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      ends[i] = view.rings[particles.indices[i]].count;
    });
    loops_.running_sum(ends, particles.count);
    corners_ = loops_.fetch(ends + particles.count - 1);
    const size_t arrows = style.arrows == nullptr ? 0 : particles.count;
    const dvec2 sums = loops_.reduce(
        arrows, dvec2(0),
        [=] CORPUSCLE_HD(size_t i) {
          const dvec2 vector = arrow_of(style, particles.indices[i]);
          return dvec2(glm::dot(vector, vector), vector != dvec2(0));
        },
        std::plus<>());
    style_.arrow_scale *= sums.x > 0 ? static_cast<float>(std::sqrt(sums.y / sums.x)) : 0;
    longest_arrow_ = 3 * style.arrow_scale;
    return {corners_ + particles.count + arrow_vertices * arrows,
            corners_ + arrow_triangles * arrows};
  }

  void write(PolygonVertex* vertices, Triangle* triangles) override {
    const RingView view = view_;
    const ParticleView particles = particles_;
    const PolygonStyle style = style_;
    const dvec2 box = box_;
    const uint32_t* ends = ends_.data();
    const uint32_t corners = corners_;
    const float longest_arrow = longest_arrow_;
    const vec2* given = given_corners_;
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      const uint32_t cell = particles.indices[i];
      const uint32_t count = view.rings[cell].count;
      const vec2 centre = from_spot(view.spots[cell], box);
      const bool is_pinned = style.pinned != nullptr && style.pinned[cell] != 0;
      const vec3 colour = unpack_colour(particles.colours[i]) * (is_pinned ? 0.5F : 1);
      const auto vertex = [&](vec2 offset, vec3 shade, PolygonVertex::Role role) {
        return PolygonVertex{centre + offset,
                             (pack_colour(shade) & 0xffffff) | uint32_t{role} << 24, cell};
      };
      const uint32_t first = ends[i] - count + i;
      vertices[first] = vertex(vec2(0), colour, PolygonVertex::centre);
      uint32_t k = 0;
      const auto add_corner = [&](vec2 point) {
        vertices[first + 1 + k] = vertex(point, colour, PolygonVertex::rim);
        triangles[ends[i] - count + k] = {first, first + 1 + k,
                                          first + 1 + (k + 1 < count ? k + 1 : 0)};
        ++k;
      };
      if (given == nullptr)
        view.for_each_corner(cell, [&](const Corner& corner) { add_corner(corner.point); });
      for (uint32_t c = k; c < count; ++c) add_corner(given[view.rings[cell].first + c]);
      if (style.arrows == nullptr) return;

      vec2 along = style.arrow_scale * arrow_of(style, cell);
      if (const float length = glm::length(along); length > longest_arrow)
        along *= longest_arrow / length;
      // White on a dark rim shows on any colour.
      const vec2 outline[] = {{-0.5F, 0.05F},   {-0.5F, -0.05F}, {0.12F, -0.05F}, {0.12F, 0.05F},
                              {0.12F, 0.17F},   {0.12F, -0.17F}, {0.5F, 0},       {-0.54F, 0.09F},
                              {-0.54F, -0.09F}, {0.08F, -0.09F}, {0.08F, 0.09F},  {0.08F, 0.232F},
                              {0.08F, -0.232F}, {0.598F, 0}};
      const uint32_t base = corners + particles.count + arrow_vertices * i;
      for (k = 0; k < arrow_vertices; ++k) {
        const bool is_rim = k >= arrow_vertices / 2;
        vertices[base + k] =
            vertex(outline[k].x * along + outline[k].y * vec2(-along.y, along.x),
                   vec3(is_rim ? 0 : 1), is_rim ? PolygonVertex::shadow : PolygonVertex::arrow);
      }
      Triangle* own = triangles + corners + arrow_triangles * i;
      for (uint32_t start = base; start < base + arrow_vertices; start += arrow_vertices / 2) {
        *own++ = start + Triangle(0, 1, 2);
        *own++ = start + Triangle(0, 2, 3);
        *own++ = start + Triangle(4, 5, 6);
      }
    });
    loops_.finish("writing cells");
  }

 private:
  static constexpr uint32_t arrow_vertices = 14;
  static constexpr uint32_t arrow_triangles = 6;

  CORPUSCLE_HD static vec2 arrow_of(const PolygonStyle& style, uint32_t particle) {
    const float* row = style.arrows + style.arrow_width * particle;
    return fabsf(row[0]) + fabsf(row[1]) < FLT_MAX ? vec2(row[0], row[1]) : vec2(0);
  }

  Device& device_;
  Loops loops_;
  Tessellation<Loops, ThreadGrid> tessellation_{device_, loops_};
  Buffer<Spot> spots_{device_};
  Buffer<uint32_t> ends_{device_};
  RingView view_{};
  const vec2* given_corners_ = nullptr;
  dvec2 box_{0};
  ParticleView particles_;
  PolygonStyle style_;
  uint32_t corners_ = 0;
  float longest_arrow_ = 0;
};

}  // namespace corpuscle::tissue
