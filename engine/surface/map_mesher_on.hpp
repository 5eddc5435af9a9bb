// The MapMesher of both back ends. Each surface gets a copy of the map, less its level, in a
// block of bricks with a rim of outside points. The blocks are stacked along z and contoured as one
// field.
#pragma once

#include "compute/buffer.hpp"
#include "surface/map_mesher.hpp"
#include "surface/marching_cubes.hpp"

namespace corpuscle::surface {

struct MapStack {
  /// The field in the rim, which puts a surface's cap on the outermost voxels.
  static constexpr float rim = -1e30F;

  MapStyle style;
  ivec3 bricks;  ///< of one block
  glm::mat3 steps;
  glm::mat3 to_normal;

  CORPUSCLE_HD uint32_t block_size() const { return bricks.x * bricks.y * bricks.z; }
  CORPUSCLE_HD ivec3 place(uint32_t brick) const { return Lattice{bricks}.voxel(brick); }
  CORPUSCLE_HD ivec3 first_voxel(uint32_t brick) const {
    return place(brick % block_size()) * int{brick_side} - 1;
  }
  CORPUSCLE_HD size_t nearest(ivec3 voxel) const {
    return style.lattice.index(glm::clamp(voxel, ivec3(0), style.lattice.counts - 1));
  }
  CORPUSCLE_HD float value_at(ivec3 voxel) const { return style.value(nearest(voxel)); }

  CORPUSCLE_HD void fill_row(const BrickField& field, size_t row) const {
    const auto brick = static_cast<uint32_t>(row / brick_rows);
    const float level = style.level(brick / block_size());
    ivec3 voxel = first_voxel(brick) + ivec3(0, row % brick_side, row / brick_side % brick_side);
    uint32_t inside = 0;
    for (int x = 0; x < brick_side; ++x, ++voxel.x) {
      const float value =
          style.lattice.holds(voxel) ? style.inward * (value_at(voxel) - level) : rim;
      field.values[row * brick_side + x] = value;
      inside |= static_cast<uint32_t>(value > 0) << x;
    }
    field.inside[row] = inside;
    if (row % brick_rows == 0) field.keys[brick] = brick_key(place(brick));
  }

  CORPUSCLE_HD vec3 gradient(ivec3 voxel) const {
    vec3 differences;
    for (int axis = 0; axis < 3; ++axis) {
      const ivec3 step = corner_offset(1 << axis);
      differences[axis] = value_at(voxel + step) - value_at(voxel - step);
    }
    return differences;
  }

  CORPUSCLE_HD Vertex vertex(const Contour& contour, uint32_t brick, const Edge& edge) const {
    const Crossing crossing = contour.crossing(brick, edge);
    const ivec3 from = first_voxel(brick) + edge.start;
    const ivec3 to = from + edge.direction;
    const float along = glm::dot(crossing.point - vec3(edge.start), vec3(edge.direction));
    vec3 outward = -style.inward * glm::mix(gradient(from), gradient(to), along);
    // Central differences miss a feature that is one voxel thick, but the edge itself does not.
    const float rise = 2 * fabsf(value_at(to) - value_at(from));
    const float central = glm::dot(outward, crossing.outward);
    outward += crossing.outward * (glm::max(central, 0.5F * rise) - central);
    const float size = glm::max(fabsf(outward.x), glm::max(fabsf(outward.y), fabsf(outward.z)));
    const bool is_cap = !style.lattice.holds(from) || !style.lattice.holds(to);
    outward = is_cap || !(size > 0) ? crossing.outward : outward / size;

    const ivec3 inner = glm::dot(crossing.outward, vec3(edge.direction)) > 0 ? from : to;
    const float tint =
        style.tints != nullptr ? style.tints[nearest(inner)] : style.level(brick / block_size());
    return {steps * (vec3(first_voxel(brick)) + crossing.point),
            pack_normal(glm::normalize(to_normal * outward)),
            scale_colour(style.ramp.fraction(tint))};
  }
};

template <class Loops, class Contourer>
class MapMesherOn final : public MapMesher {
 public:
  explicit MapMesherOn(Device& device) : device_(device) {}

  NestedSize contour(const MapStyle& style) override {
    const Lattice& lattice = style.lattice;
    const MapStack stack{style, (lattice.counts + 1) / int{brick_side} + 1, lattice.steps,
                         glm::transpose(glm::inverse(lattice.steps))};
    stack_ = stack;
    const size_t count = size_t{stack.block_size()} * style.surfaces;
    const BrickField field{static_cast<uint32_t>(count), keys_.resize(count),
                           values_.resize(count * brick_points), inside_.resize(count * brick_rows),
                           neighbours_.resize(count * 8)};
    loops_.for_each(count * brick_rows,
                    [=] CORPUSCLE_HD(size_t row) { stack.fill_row(field, row); });
    const MeshSize whole = contourer_.count(field, 0);
    MeshSize innermost;
    device_.copy(&innermost, contourer_.contour().firsts + stack.block_size(), sizeof innermost);
    return {whole, innermost.triangles};
  }

  void write_mesh(Vertex* vertices, Triangle* triangles) override {
    const MapStack stack = stack_;
    const Contour contour = contourer_.contour();
    loops_.for_each(size_t{contour.field.count} * brick_rows, [=] CORPUSCLE_HD(size_t i) {
      const auto brick = static_cast<uint32_t>(i / brick_rows);
      const RowIndex row = contour.rows[i];
      Vertex* out = vertices + contour.firsts[brick].vertices + row.first_vertex;
      for (int bit = 0; row.crossings >> bit != 0; ++bit) {
        if ((row.crossings >> bit & 1) == 0) continue;
        *out++ = stack.vertex(contour, brick, Edge::of_crossing(i % brick_rows, bit));
      }
    });
    contourer_.write_triangles(triangles);
    loops_.finish("writing a map's surfaces");
  }

  void write_texels(const MapStyle& style, uint32_t* texels) override {
    const float span = glm::max(std::abs(style.inner - style.outer), 1e-30F);
    loops_.for_each(style.lattice.size(), [=] CORPUSCLE_HD(size_t i) {
      const float depth = style.inward * (style.value(i) - style.outer) / span;
      const float density = glm::clamp((1 + 2 * depth) / 3, 0.0F, 1.0F);
      const float colour =
          style.ramp.fraction(style.tints != nullptr ? style.tints[i] : style.value(i));
      texels[i] = static_cast<uint32_t>(density * 0xffff) | static_cast<uint32_t>(colour * 0xffff)
                                                                << 16;
    });
    loops_.finish("writing a map's texture");
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Contourer contourer_{device_};
  MapStack stack_{};
  Buffer<BrickKey> keys_{device_};
  Buffer<float> values_{device_};
  Buffer<uint8_t> inside_{device_};
  Buffer<uint32_t> neighbours_{device_};
};

}  // namespace corpuscle::surface
