// Polyhedral template matching (Larsen, Schmidt and Schiøtz 2016).
//
// A neighbour and the one beside it can lie on a template in only a few ways that its symmetry does
// not make alike. Each way fixes a rotation, which pairs every neighbour with the template's
// nearest direction. If no two share one, the rotation is refined and the match has an RMSD.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "analysis/crystal_structures.hpp"
#include "analysis/kernel.hpp"
#include "neighbours/nearest_neighbours.hpp"

namespace corpuscle::analysis {

struct CrystalTemplate {
  Crystal structure;
  int count;
  vec3 points[14];  ///< They add up to 0, and have a mean length of 1.
  vec3 directions[14];
  int way_count;
  glm::mat3 ways[8];  ///< each the axes_of_pair() of two directions
  int turn_count;
  glm::quat turns[60];  ///< the rotations of the crystal's symmetry
};

/// Axes that two directions fix, and in which both count alike.
CORPUSCLE_HD inline glm::mat3 axes_of_pair(vec3 a, vec3 b) {
  const vec3 between = glm::normalize(a + b);
  const vec3 across = glm::normalize(a - b);
  return {between, across, glm::cross(between, across)};
}

struct MatchTemplates {
  static constexpr int template_count = 5;
  using Nearest = neighbours::NearestNeighbours<15>;

  struct Match {
    float rmsd = HUGE_VALF;
    int which = 0;
    glm::mat3 rotation{1};  ///< from the neighbours onto the template
  };

  /// A particle's neighbours, measured from the centroid of those and of itself.
  struct Shell {
    int count;
    vec3 centroid;
    float squares;
    vec3 points[14];
    glm::mat3 to_pair_axes;
  };

  neighbours::NeighbourSearch search;
  const CrystalTemplate* templates;  ///< Those of one count are consecutive.
  float rmsd_cutoff;
  float* structures;
  float* rmsds;
  vec4* orientations;

  CORPUSCLE_HD void operator()(size_t slot) const {
    constexpr float clear_match = 0.08F;
    const Nearest nearest(search, slot, 15);
    Match best;
    for (int attempt = 0; attempt < 3 && best.rmsd > clear_match; ++attempt) {
      Shell shell;
      shell.count = 0;
      for (int which = 0; which < template_count; ++which) {
        const CrystalTemplate& ideal = templates[which];
        if (nearest.size() < ideal.count + (attempt == 2 ? 1 : 0)) continue;
        if (shell.count != ideal.count) take_shell(nearest, ideal.count, attempt, shell);
        for (int way = 0; way < ideal.way_count; ++way)
          try_way(shell, which, ideal.ways[way] * shell.to_pair_axes, best);
      }
    }
    const uint32_t i = search.points[slot].index;
    const bool is_match = best.rmsd <= rmsd_cutoff;
    structures[i] = static_cast<float>(is_match ? templates[best.which].structure : Crystal::other);
    rmsds[i] = best.rmsd < HUGE_VALF ? best.rmsd : 0;
    orientations[i] = is_match ? orientation_of(best) : vec4(0);
  }

  /// The second attempt starts from another pair. The third takes the next neighbour for the last,
  /// which heat may have brought nearer.
  CORPUSCLE_HD static void take_shell(const Nearest& nearest, int count, int attempt,
                                      Shell& shell) {
    vec3 sum(0);
    for (int k = 0; k < count; ++k)
      sum += shell.points[k] = nearest[attempt == 2 && k == count - 1 ? count : k].offset;
    shell.count = count;
    shell.centroid = sum / static_cast<float>(count + 1);
    shell.squares = glm::dot(shell.centroid, shell.centroid);
    const int anchor = attempt * count / 3;
    const vec3 first = glm::normalize(shell.points[anchor] - shell.centroid);
    vec3 second(0);
    float cosine = -1;
    for (int k = 0; k < count; ++k) {
      const vec3 point = shell.points[k] -= shell.centroid;
      shell.squares += glm::dot(point, point);
      const vec3 direction = glm::normalize(point);
      if (k == anchor || !(glm::dot(direction, first) > cosine)) continue;
      cosine = glm::dot(direction, first);
      second = direction;
    }
    shell.to_pair_axes = glm::transpose(axes_of_pair(first, second));
  }

  /// Neighbours that coincide give NaN, and so no match.
  CORPUSCLE_HD void try_way(const Shell& shell, int which, glm::mat3 rotation, Match& best) const {
    const CrystalTemplate& ideal = templates[which];
    uint32_t taken = 0;
    uint64_t partners = 0;
    glm::mat3 products(0);
    for (int k = 0; k < shell.count; ++k) {
      const vec3 turned = rotation * shell.points[k];
      int partner = 0;
      float along = 0;
      for (int j = 0; j < shell.count; ++j) {
        const float own = glm::dot(turned, ideal.directions[j]);
        partner = own > along ? j : partner;
        along = glm::max(along, own);
      }
      if ((taken >> partner & 1) != 0) return;
      taken |= 1U << partner;
      partners |= static_cast<uint64_t>(partner) << 4 * k;
      products += glm::outerProduct(ideal.points[partner], shell.points[k]);
    }
    // A template has the same spread along every axis, so these steps are nearly Newton's.
    float overlap = 0;
    for (int round = 0; round < 5; ++round) {
      const glm::mat3 m = products * glm::transpose(rotation);
      overlap = m[0][0] + m[1][1] + m[2][2];
      const vec3 turn =
          vec3(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]) * (0.75F / overlap);
      rotation =
          glm::mat3_cast(glm::normalize(glm::quat::wxyz(1, turn.x, turn.y, turn.z))) * rotation;
    }
    const float scale = overlap / shell.squares;
    float squares = scale * scale * glm::dot(shell.centroid, shell.centroid);
    for (int k = 0; k < shell.count; ++k) {
      const vec3 miss = ideal.points[partners >> 4 * k & 15] - scale * (rotation * shell.points[k]);
      squares += glm::dot(miss, miss);
    }
    const float rmsd = sqrtf(squares / static_cast<float>(shell.count + 1));
    if (rmsd < best.rmsd) best = {rmsd, which, rotation};
  }

  /// The least turn from the crystal's own axes, as x, y, z and w.
  CORPUSCLE_HD vec4 orientation_of(const Match& match) const {
    const CrystalTemplate& ideal = templates[match.which];
    const glm::quat found = glm::normalize(glm::quat_cast(glm::transpose(match.rotation)));
    int least = 0;
    float most_w = 0;
    for (int k = 0; k < ideal.turn_count; ++k) {
      const float w = fabsf(glm::dot(glm::conjugate(found), ideal.turns[k]));
      least = w > most_w ? k : least;
      most_w = glm::max(most_w, w);
    }
    const glm::quat turn = found * ideal.turns[least];
    return vec4(turn.x, turn.y, turn.z, turn.w) * (turn.w < 0 ? -1.0F : 1.0F);
  }
};

template <class Loops>
void provide_ptm(Backend& backend) {
  provide_kernels<Loops, MatchTemplates>(backend);
}

}  // namespace corpuscle::analysis
