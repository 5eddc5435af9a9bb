#include <map>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class TrailsLayer final : public MarksLayer {
 public:
  using MarksLayer::MarksLayer;

  Geometry compute(const LayerInput& input, Progress& progress) override {
    constexpr size_t most_points = 2'000'000;
    const Frame& frame = input.frame;
    const std::span<const uint32_t> chosen = input.particles.indices.host();
    const auto length = static_cast<size_t>(input.settings.integer("length"));
    if (chosen.size() * length > most_points) {
      fail(
          "Trails of {} frames for {} exceed the limit of {} points. Shorten the trails, or select "
          "fewer particles.",
          with_commas(length), counted(chosen.size(), "particle"), with_commas(most_points));
    }
    const bool is_stored = input.chain && input.chain->is_stored();
    // A run goes on through a change of its parameters, and so do its trails.
    const uint64_t revision = is_stored ? input.chain->revision() : 0;
    const Source* source = input.chain ? &input.chain->source() : nullptr;
    if (!std::ranges::equal(chosen, chosen_) || revision != revision_ || source != source_)
      places_.clear();
    chosen_.assign(chosen.begin(), chosen.end());
    revision_ = revision;
    source_ = source;
    latest_ = frame.index;

    const size_t first = frame.index - std::min(length, frame.index);
    std::erase_if(places_,
                  [&](const auto& each) { return each.first < first || each.first > frame.index; });
    note(frame);
    ChainCursor cursor(1);
    for (size_t i = first; i < frame.index && is_stored; ++i) {
      if (places_.contains(i)) continue;
      const FramePointer earlier = cursor.frame(*input.chain, i, progress);
      if (earlier->count() == frame.count()) note(*earlier);
    }
    Geometry geometry = show(marks(input, length), frame.origin);
    geometry.cell = frame.cell;
    return geometry;
  }

  bool is_routine(const Frame& frame, const Settings& /*settings*/) const override {
    return frame.index == latest_ || frame.index == latest_ + 1;
  }

 private:
  void note(const Frame& frame) {
    const std::span<const vec3> positions = frame.positions.host();
    places_[frame.index] =
        mapped(chosen_, [&](uint32_t i) { return frame.origin + dvec3(positions[i]); });
  }

  /// A trail grows thinner toward its past.
  Marks marks(const LayerInput& input, size_t length) const {
    const std::span<const Rgba> colours = input.particles.colours.host();
    const float radius = input.settings.as_float("radius");
    const auto count = static_cast<uint32_t>(chosen_.size());
    Marks made;
    for (const auto& [index, places] : places_) {
      const float age = static_cast<float>(latest_ - index) / static_cast<float>(length);
      for (uint32_t k = 0; k < count; ++k) {
        const auto ball = static_cast<uint32_t>(made.balls.size());
        made.balls.push_back(
            {places[k] - input.frame.origin, radius * (1 - 0.9F * age), colours[k], chosen_[k]});
        if (ball >= count) made.sticks.push_back({ball - count, ball});
      }
    }
    return made;
  }

  std::vector<uint32_t> chosen_;
  std::map<size_t, std::vector<dvec3>> places_;  ///< of the chosen, by frame
  const Source* source_ = nullptr;
  uint64_t revision_ = 0;
  size_t latest_ = 0;
};

}  // namespace

const LayerKind& trails_layer_kind() {
  static const Parameters own{
      declare::integer("length", 200, {1, 1e6}, {10, 2000},
                       "The length of a trail, in frames. For a running simulation, a trail "
                       "includes only the frames that were shown."),
      declare::length("radius", 0.1, {0.01, 1},
                      "The radius of a trail at its newest end. It tapers toward the oldest.")};
  static const LayerKind kind{"trails", "Trails",
                              "The path of each particle over the preceding frames.",
                              particle_layer_parameters(own), make_layer<TrailsLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
