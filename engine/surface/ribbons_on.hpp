// The ribbons of both back ends. Each residue is a node with a cross-section, and has the two
// extrusions that reach halfway to its neighbours.
#pragma once

#include "compute/buffer.hpp"
#include "surface/base_shapes.hpp"

namespace corpuscle::surface {

struct RibbonNode {
  enum class Shape : uint8_t { coil, helix, strand };

  vec3 place;
  Shape shape;
  bool is_first;  ///< of an unbroken stretch
  bool is_last;
};

/// The steps of one residue. Each step needs the one before it done for all.
struct RibbonSteps {
  using Shape = RibbonNode::Shape;

  Ribbons ribbons;
  RibbonNode* nodes;
  Section* sections;

  /// Draws a lone bridge as coil, and takes the pleats out of strands.
  CORPUSCLE_HD void place_node(size_t i) const {
    RibbonNode node{trace(i), stated_shape(i), !continues(i), !continues(i + 1)};
    const bool is_alone = (node.is_first || stated_shape(i - 1) != Shape::strand) &&
                          (node.is_last || stated_shape(i + 1) != Shape::strand);
    if (node.shape == Shape::strand && is_alone) node.shape = Shape::coil;
    if (node.shape == Shape::strand && !node.is_first && !node.is_last)
      node.place = (trace(i - 1) + 2.0F * node.place + trace(i + 1)) / 4.0F;
    nodes[i] = node;
  }

  /// A ribbon lies in the plane of its peptide groups (Carson and Bugg 1986). A coil is round, and
  /// so gets no side of its own.
  CORPUSCLE_HD void find_section(size_t i) const {
    constexpr float helix_stretch = 1.7F;  // of a tangent, which makes a turn round
    const RibbonNode node = nodes[i];
    const size_t before = node.is_first ? i : i - 1;
    const vec3 from = nodes[before].place;
    const vec3 to = nodes[node.is_last ? i : i + 1].place;
    const vec3 tangent = (to - from) * (node.shape == Shape::helix ? helix_stretch / 2 : 0.6F);
    vec3 side = glm::cross(node.place - from, to - node.place);
    if (node.shape != Shape::helix && has_carbonyl(i) && has_carbonyl(before)) {
      const vec3 along = Extrusion::unit(tangent);
      const vec3 own = across(carbonyl(i), along);
      const vec3 earlier = across(carbonyl(before), along);
      side = glm::dot(own, earlier) < 0 ? own - earlier : own + earlier;
    }
    sections[i] = {node.place, tangent,
                   glm::length(side) < 1e-3F || node.shape == Shape::coil ? vec3(0) : side};
  }

  /// From the first node of a stretch, turns each side the way that twists least.
  CORPUSCLE_HD void untwist(size_t first) const {
    if (!nodes[first].is_first) return;
    vec3 side = side_of(Extrusion::unit(sections[first].tangent));
    for (size_t i = first; i == first || !nodes[i - 1].is_last; ++i) {
      const vec3 own = sections[i].side;
      side = across(side, Extrusion::unit(sections[i].tangent));
      sections[i].side = side = Extrusion::unit(own == vec3(0)            ? side
                                                : glm::dot(own, side) < 0 ? -own
                                                                          : own);
    }
  }

  template <class Take>
  CORPUSCLE_HD void extrude(size_t i, Take take) const {
    const RibbonNode node = nodes[i];
    const Rgba colour = ribbons.colours[ribbons.residues[i].colour];
    Sweep<Take> sweep{take};
    if (ribbons.residues[i].rings != RibbonResidue::absent) {
      BaseShapes<Take>{ribbons, ribbons.bases[ribbons.residues[i].rings], colour, sweep}.extrude(
          trace(i));
    } else {
      extrude_rung(i, colour, sweep);
    }
    if (node.is_first && node.is_last) return;
    const Shape own = node.shape;
    const Shape next = node.is_last ? Shape::coil : nodes[i + 1].shape;
    const float radius = ribbons.radius * ribbons.residues[i].thickening;
    const bool is_head = own == Shape::strand && next != own;
    const float head = 1.65F * ribbons.width;
    const Section centre =
        is_head && node.is_last
            ? shaped(sections[i], Shape::coil, radius, 0)
            : shaped(sections[i], own, radius, is_head ? head / 2 + radius : ribbons.width);
    if (!node.is_first) {
      const bool goes_on = nodes[i - 1].shape == own;
      const Section middle = between(sections[i - 1], sections[i]);
      sweep.open = shaped(middle, goes_on ? own : Shape::coil, radius, ribbons.width).size;
      const Extrusion half{shaped(middle, own == Shape::helix && !goes_on ? Shape::coil : own,
                                  radius, is_head ? head : ribbons.width),
                           centre, colour};
      node.is_last ? sweep.end_with(half) : sweep.add(half);
    }
    if (node.is_last) return;
    sweep.add({centre,
               shaped(between(sections[i], sections[i + 1]), next == own ? own : Shape::coil,
                      radius, ribbons.width),
               colour});
  }

 private:
  CORPUSCLE_HD vec3 trace(size_t i) const { return ribbons.positions[ribbons.residues[i].trace]; }
  CORPUSCLE_HD bool has_carbonyl(size_t i) const {
    return ribbons.residues[i].oxygen != RibbonResidue::absent;
  }
  CORPUSCLE_HD vec3 carbonyl(size_t i) const {
    return ribbons.positions[ribbons.residues[i].oxygen] -
           ribbons.positions[ribbons.residues[i].carbon];
  }
  CORPUSCLE_HD Shape stated_shape(size_t i) const {
    return ribbons.structures == nullptr ? Shape::coil
                                         : static_cast<Shape>(static_cast<int>(
                                               ribbons.structures[ribbons.residues[i].trace]));
  }
  CORPUSCLE_HD bool continues(size_t i) const {
    if (i == 0 || i == ribbons.count) return false;
    const float gap = glm::distance(trace(i - 1), trace(i));
    return gap > 0.1F && gap < ribbons.residues[i].longest_gap;
  }

  template <class Take>
  CORPUSCLE_HD void extrude_rung(size_t i, Rgba colour, Sweep<Take>& sweep) const {
    constexpr float longest_rung = 12;
    if (ribbons.residues[i].base == RibbonResidue::absent) return;
    const vec3 end = ribbons.positions[ribbons.residues[i].base];
    const vec3 way = end - trace(i);
    const vec2 size(1.6F * ribbons.radius);
    if (glm::length(way) < longest_rung)
      sweep.end_with({{trace(i), way, side_of(way), size}, {end, way, side_of(way), size}, colour});
  }

  CORPUSCLE_HD static vec3 across(vec3 vector, vec3 along) {
    return vector - glm::dot(vector, along) * along;
  }

  CORPUSCLE_HD static Section between(const Section& from, const Section& to) {
    return {(from.place + to.place) / 2.0F + (from.tangent - to.tangent) / 8.0F,
            1.5F * (to.place - from.place) - (from.tangent + to.tangent) / 4.0F,
            Extrusion::unit(from.side + to.side)};
  }

  /// For an extrusion over half of the way from one node to the next.
  CORPUSCLE_HD static Section shaped(Section section, Shape shape, float radius, float width) {
    section.tangent /= 2;
    section.size = shape == Shape::coil
                       ? vec2(radius)
                       : vec2(width / 2, (shape == Shape::helix ? 1.1F : 0.85F) * radius);
    section.squareness = shape == Shape::strand ? 0.95F : shape == Shape::helix ? 0.4F : 0;
    return section;
  }
};

template <class Loops>
class RibbonBuilderOn final : public RibbonBuilder {
 public:
  explicit RibbonBuilderOn(Device& device) : device_(device) {}

  std::span<const Extrusion> build(const Ribbons& ribbons) override {
    const size_t count = ribbons.count;
    if (count == 0) return {};
    const RibbonSteps steps{ribbons, nodes_.resize(count), sections_.resize(count)};
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { steps.place_node(i); });
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { steps.find_section(i); });
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { steps.untwist(i); });

    uint32_t* ends = ends_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      uint32_t own = 0;
      steps.extrude(i, [&](const Extrusion&) { ++own; });
      ends[i] = own;
    });
    loops_.running_sum(ends, count);
    Extrusion* extrusions = extrusions_.resize(loops_.fetch(ends + count - 1));
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      uint32_t next = i == 0 ? 0 : ends[i - 1];
      steps.extrude(i, [&](const Extrusion& each) {
        if (next < ends[i]) extrusions[next++] = each;
      });
    });
    loops_.finish("making ribbons");
    return extrusions_.span();
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Buffer<RibbonNode> nodes_{device_};
  Buffer<Section> sections_{device_};
  Buffer<uint32_t> ends_{device_};
  Buffer<Extrusion> extrusions_{device_};
};

}  // namespace corpuscle::surface
