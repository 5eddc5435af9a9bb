#include <algorithm>

#include "pipeline/layers/bases.hpp"

namespace corpuscle::pipeline {
namespace {

using molecule::Structure;

/// Draws a lone bridge as coil, and takes the pleats out of strands.
void smooth_strands(std::vector<RibbonNode>& nodes) {
  const std::vector<RibbonNode> given = nodes;
  const auto is_strand = [&](size_t i) {
    return i < given.size() && given[i].structure == Structure::strand;
  };
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!is_strand(i)) continue;
    if (!is_strand(i - 1) && !is_strand(i + 1)) {
      nodes[i].structure = Structure::coil;
    } else if (i > 0 && i + 1 < nodes.size()) {
      nodes[i].place = (given[i - 1].place + 2.0F * given[i].place + given[i + 1].place) / 4.0F;
    }
  }
}

/// One at each node, without a size. A ribbon lies in the plane of its peptide groups (Carson and
/// Bugg 1986).
std::vector<surface::Section> sections_at(std::span<const RibbonNode> nodes) {
  constexpr float helix_stretch = 1.7F;  // of a tangent, which makes a turn round
  std::vector<surface::Section> sections(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const RibbonNode& before = nodes[i > 0 ? i - 1 : 0];
    const RibbonNode& after = nodes[std::min(i + 1, nodes.size() - 1)];
    const bool is_helix = nodes[i].structure == Structure::helix;
    const vec3 tangent = (after.place - before.place) * (is_helix ? helix_stretch / 2 : 0.6F);
    const vec3 along = surface::Extrusion::unit(tangent);
    const auto across = [&](vec3 vector) { return vector - glm::dot(vector, along) * along; };
    vec3 side = glm::cross(nodes[i].place - before.place, after.place - nodes[i].place);
    if (!is_helix && nodes[i].carbonyl && before.carbonyl) {
      const vec3 own = across(*nodes[i].carbonyl);
      const vec3 earlier = across(*before.carbonyl);
      side = glm::dot(own, earlier) < 0 ? own - earlier : own + earlier;
    }
    const vec3 last_side = i > 0 ? across(sections[i - 1].side) : side_of(along);
    // A coil is round, and so need not twist.
    if (glm::length(side) < 1e-3F || nodes[i].structure == Structure::coil) side = last_side;
    sections[i] = {nodes[i].place, tangent,
                   surface::Extrusion::unit(glm::dot(side, last_side) < 0 ? -side : side)};
  }
  return sections;
}

surface::Section between(const surface::Section& from, const surface::Section& to) {
  return {(from.place + to.place) / 2.0F + (from.tangent - to.tangent) / 8.0F,
          1.5F * (to.place - from.place) - (from.tangent + to.tangent) / 4.0F,
          surface::Extrusion::unit(from.side + to.side)};
}

}  // namespace

void extrude_ribbon(std::vector<RibbonNode> nodes, RibbonStyle style,
                    std::vector<surface::Extrusion>& extrusions) {
  smooth_strands(nodes);
  const std::vector<surface::Section> sections = sections_at(nodes);
  const auto structure = [&](size_t i) {
    return i < nodes.size() ? nodes[i].structure : Structure::coil;
  };
  // Each extrusion is half of the way from one node to the next.
  const auto shaped = [&](surface::Section section, Structure shape, float width) {
    section.tangent /= 2;
    section.size = shape == Structure::coil
                       ? vec2(style.radius)
                       : vec2(width / 2, shape == Structure::helix ? 1.1F * style.radius
                                                                   : 0.85F * style.radius);
    section.squareness = shape == Structure::strand ? 0.95F : shape == Structure::helix ? 0.4F : 0;
    return section;
  };
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Structure own = structure(i);
    const bool is_last = i + 1 == nodes.size();
    const bool is_head = own == Structure::strand && structure(i + 1) != own;
    const float head = 1.65F * style.width;
    const surface::Section centre =
        is_head && is_last
            ? shaped(sections[i], Structure::coil, 0)
            : shaped(sections[i], own, is_head ? head / 2 + style.radius : style.width);
    if (i > 0) {
      const bool widens = own == Structure::helix && structure(i - 1) != own;
      continue_sweeps(extrusions,
                      {shaped(between(sections[i - 1], sections[i]), widens ? Structure::coil : own,
                              is_head ? head : style.width),
                       centre, nodes[i].colour});
    }
    if (!is_last)
      continue_sweeps(extrusions,
                      {centre,
                       shaped(between(sections[i], sections[i + 1]),
                              structure(i + 1) == own ? own : Structure::coil, style.width),
                       nodes[i].colour});
  }
  end_sweeps(extrusions);
}

}  // namespace corpuscle::pipeline
