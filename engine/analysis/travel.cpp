#include "analysis/travel.hpp"

#include "molecule/periodic/image_flags.hpp"

namespace corpuscle::analysis {

bool hides_crossings(const Frame& frame) {
  return frame.is_periodic() && !frame.is_unwrapped && !molecule::has_image_flags(frame);
}

Travel::Travel(pipeline::ModifierChain input, Workspace& workspace, FramePointer reference)
    : input_(std::move(input)),
      workspace_(workspace),
      reference_(std::move(reference)),
      start_(step(nullptr, *reference_)) {}

Travel::State Travel::step(const State* before, const Frame& frame) {
  const Array<uint32_t> rows(matching_rows(*reference_, frame));
  const Cell own = Cell::or_open(frame.cell);
  const bool takes_shortest_way = before != nullptr && hides_crossings(frame);
  const Cell& cell = takes_shortest_way && before->index > frame.index ? before->cell : own;
  const float most_per_length = glm::length(neighbours::NeighbourSearch(0, cell).cells_per_length);
  Buffer<Whereabouts> places(workspace_.device());
  FollowParticles follow{workspace_.on_device(frame.positions),
                         frame.origin,
                         workspace_.on_device(rows),
                         before != nullptr ? workspace_.on_device(before->places) : nullptr,
                         {},
                         takes_shortest_way,
                         cell.edges,
                         cell.to_periodic_fractions(),
                         dvec3(cell.periodic),
                         0.25 / (most_per_length * most_per_length),
                         places.resize(reference_->count())};
  for (int axis = 0; axis < 3 && frame.cell; ++axis) {
    const auto* flags = find_in(frame.columns, molecule::image_flag_columns[axis]);
    if (flags != nullptr && flags->width == 1)
      follow.flags[axis] = workspace_.on_device(flags->values);
  }
  workspace_.run(reference_->count(), follow);
  return {frame.index, own, Array(std::move(places))};
}

Array<Whereabouts> Travel::in(const Frame& frame, Progress& progress) {
  constexpr size_t most_kept = 3;
  // A fit has taken the drift out, and the cell turns with it.
  if (!hides_crossings(frame) || input_.alignment() != nullptr) return step(&start_, frame).places;
  const auto gap = [&](const State& state) {
    return std::max(state.index, frame.index) - std::min(state.index, frame.index);
  };
  const auto nearest = std::ranges::min_element(reached_, {}, gap);
  const bool resumes = nearest != reached_.end() && gap(*nearest) < gap(start_);
  const State from = resumes ? *nearest : start_;
  // A nearby state belongs to the same reader, and is replaced. After a long jump, it is kept.
  constexpr size_t longest_stride = 16;
  if (resumes && gap(from) <= longest_stride) reached_.erase(nearest);
  if (reached_.size() == most_kept) reached_.pop_back();
  // It is kept up to date, so that a walk that is cancelled goes on from where it was.
  State& state = reached_.emplace_front(from);
  const int64_t way = frame.index < from.index ? -1 : 1;
  pipeline::ChainCursor cursor(way);
  Progress within(&progress);
  while (input_.is_stored() && gap(state) > 1) {
    progress.report(gap(from) - gap(state), gap(from));
    state = step(&state, *cursor.frame(input_, state.index + way, within));
  }
  state = step(&state, frame);
  return state.places;
}

}  // namespace corpuscle::analysis
