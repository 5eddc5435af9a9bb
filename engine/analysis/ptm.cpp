#include "analysis/ptm.hpp"

#include <numbers>

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

/// Each way to give `point` signs and to shift its components in a cycle, once.
std::vector<vec3> signed_cycles(vec3 point) {
  std::vector<vec3> all;
  for (int k = 0; k < 24; ++k) {
    const vec3 shifted(point[k % 3], point[(k + 1) % 3], point[(k + 2) % 3]);
    const vec3 made = shifted * (1.0F - 2.0F * vec3(ivec3(k / 3, k / 6, k / 12) % 2));
    if (!contains(all, made)) all.push_back(made);
  }
  return all;
}

/// With c along z, and a along x.
std::vector<vec3> hcp_shell() {
  std::vector<vec3> all;
  for (int k = 0; k < 6; ++k) {
    const float angle = std::numbers::pi_v<float> / 3 * static_cast<float>(k);
    const float hollow = std::numbers::pi_v<float> / 6 + 2 * angle;
    all.emplace_back(std::cos(angle), std::sin(angle), 0);
    all.push_back(
        vec3(std::cos(hollow), std::sin(hollow), std::sqrt(2.0F) * (k < 3 ? 1.0F : -1.0F)) /
        std::sqrt(3.0F));
  }
  return all;
}

CrystalTemplate template_of(Crystal structure, const std::vector<vec3>& points) {
  CrystalTemplate made{structure, static_cast<int>(points.size())};
  float mean = 0;
  for (const vec3 point : points) mean += glm::length(point) / static_cast<float>(points.size());
  for (int k = 0; k < made.count; ++k) {
    made.points[k] = points[k] / mean;
    made.directions[k] = glm::normalize(points[k]);
  }
  const auto leaves_alone = [&](const glm::mat3& turn) {
    return std::ranges::all_of(points, [&](vec3 point) {
      return std::ranges::any_of(
          points, [&](vec3 other) { return glm::distance(turn * point, other) < 1e-3F; });
    });
  };
  // An hcp crystal's two kinds of site differ by half a turn about c, and have one orientation.
  const glm::mat3 other_site(-1, 0, 0, 0, -1, 0, 0, 0, 1);
  const float least_cosine = structure == Crystal::sc    ? -0.1F
                             : structure == Crystal::bcc ? 0.3F
                                                         : 0.4F;
  for (int pair = 0; pair < made.count * made.count; ++pair) {
    const vec3 a = made.directions[pair / made.count];
    const vec3 b = made.directions[pair % made.count];
    if (a == b || glm::dot(a, b) < least_cosine) continue;
    const glm::mat3 axes = axes_of_pair(a, b);
    if (std::ranges::none_of(std::span(made.ways, made.way_count), [&](const glm::mat3& way) {
          return leaves_alone(axes * glm::transpose(way));
        }))
      made.ways[made.way_count++] = axes;
    const glm::mat3 turn = axes * glm::transpose(made.ways[0]);
    const glm::quat quaternion = glm::quat_cast(turn);
    const bool is_known = std::ranges::any_of(
        std::span(made.turns, made.turn_count),
        [&](glm::quat each) { return std::abs(glm::dot(each, quaternion)) > 0.999F; });
    if (is_known || !leaves_alone(turn)) continue;
    made.turns[made.turn_count++] = quaternion;
    if (structure == Crystal::hcp)
      made.turns[made.turn_count++] = glm::quat_cast(other_site * turn);
  }
  return made;
}

std::vector<CrystalTemplate> crystal_templates() {
  std::vector<vec3> bcc = signed_cycles({1, 1, 1});
  std::ranges::copy(signed_cycles({2, 0, 0}), std::back_inserter(bcc));
  return {template_of(Crystal::fcc, signed_cycles({1, 1, 0})),
          template_of(Crystal::hcp, hcp_shell()),
          template_of(Crystal::ico, signed_cycles({0, 1, std::numbers::phi_v<float>})),
          template_of(Crystal::bcc, bcc), template_of(Crystal::sc, signed_cycles({1, 0, 0}))};
}

class PtmModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    if (templates_.empty()) templates_ = Array(crystal_templates());
    NewColumn structures(workspace, frame, chosen);
    NewColumn rmsds(workspace, frame, chosen);
    NewColumn orientations(workspace, frame, chosen, 4);
    const float cutoff = settings.as_float("rmsd_cutoff");
    workspace.run(chosen.size(),
                  MatchTemplates{neighbourhood_.build(frame, chosen),
                                 workspace.on_device(templates_), cutoff > 0 ? cutoff : 1e30F,
                                 structures.rows(), rmsds.rows(), orientations.rows<vec4>()},
                  progress);
    frame.columns["structure"] = structures.categories(crystal_categories);
    frame.columns["rmsd"] = rmsds.measures();
    frame.columns["orientation"] = orientations.measures();
    frame.tables["ptm"] = census(workspace, frame, chosen, "structure");
  }

  Neighbourhood neighbourhood_{workspace};
  Array<CrystalTemplate> templates_;
};

}  // namespace

const pipeline::ModifierKind& ptm_modifier_kind() {
  static const pipeline::Plottables plottables{{{"fcc", "fcc"},
                                                {"hcp", "hcp"},
                                                {"bcc", "bcc"},
                                                {"ico", "ico"},
                                                {"sc", "sc"},
                                                {"other", "other"}}};
  static const Parameters own{
      declare::number("rmsd_cutoff", 0.1, {0, 1}, {0, 0.2},
                      "The largest RMSD at which a template matches, in units of the mean distance "
                      "to the neighbours. With 0, there is no limit.")};
  static const pipeline::ModifierKind kind{
      "ptm",
      "Polyhedral template matching",
      "Identifies the local crystal structure (other, fcc, hcp, bcc, ico or sc) and the lattice "
      "orientation of each particle, even at high temperature.",
      analysis_parameters(own, plottables),
      make_analysis<PtmModifier>,
      plottables};
  return kind;
}

void provide_cpu_ptm(Backend& backend) {
  provide_ptm<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
