#include "scene/source_cursor.hpp"

namespace corpuscle::scene {

bool SourceCursor::follow(const std::shared_ptr<const pipeline::ModifierChain>& chain, size_t index,
                          int64_t stride, bool wait, Progress* progress) {
  // A shorter task finishes although its goal is stale, so that a drag shows steady results.
  constexpr double patience_ms = 400;
  pipeline::Source& source = chain->source();
  source.seek(wanted_index_ = index);
  if (wait && progress != nullptr) source.wait(*progress);
  const bool is_changing = source.is_changing();
  const Goal goal{chain, index, source.revision(), chain->results_revision()};

  const bool is_new_source = !status_.chain || &status_.chain->source() != &source;
  if (task_ && !wait && !task_->done()) {
    // Newer sums alone are no reason to give up a frame.
    const bool has_moved = goal.chain != pending_.chain || index != pending_.index ||
                           goal.source_revision != pending_.source_revision;
    is_superseded_ = is_superseded_ || (has_moved && task_->elapsed_ms() > patience_ms);
    if (is_superseded_) task_->progress().cancel();
    if (!is_new_source) return false;
  }
  if (task_ && !is_new_source && !is_superseded_) {
    settle(pending_, [this] {
      task_->finish();
      return made_;
    });
  }
  task_.reset();
  made_.reset();
  pending_ = {};
  is_superseded_ = false;
  if (is_new_source) {
    // A copy, so that the source does not keep what layers bring to the device.
    status_ = {.frame = std::make_shared<const Frame>(*source.first()),
               .chain = chain,
               .is_placeholder = true};
    reached_.reset();
  }

  if (reached_ == goal && !(wait && (is_changing || chain->is_summing()))) return !is_changing;
  cursor_.cursor.stride = stride;
  cursor_.cursor.waits = wait;
  // Frame 0 is always at hand, so there is something to show while another is read or simulated.
  if (!reached_ && !wait)
    start({chain, 0, goal.source_revision, goal.results_revision}, wait, progress);
  if (!task_ && (reached_ != goal || wait)) start(goal, wait, progress);
  return reached_ == goal && (wait || !is_changing);
}

void SourceCursor::start(const Goal& goal, bool wait, Progress* progress) {
  constexpr double inline_budget_ms = 5;
  if (!waiting_) waiting_.emplace();
  const pipeline::ModifierChain& chain = *goal.chain;
  cursor_.forget_from(chain.steps().size());
  double expected_ms = 0;
  for (const auto& step : chain.steps()) expected_ms += step->ms;
  settle(goal, [&]() -> FramePointer {
    Progress within(progress);
    if (wait || expected_ms <= inline_budget_ms) return cursor_.frame(chain, goal.index, within);
    if (goal.index > 0 && !chain.source().frame(goal.index, cursor_.cursor)) return nullptr;
    pending_ = goal;
    task_.emplace("Modifying", [this](Progress& own) {
      made_ = cursor_.frame(*pending_.chain, pending_.index, own);
    });
    return nullptr;
  });
}

void SourceCursor::settle(const Goal& goal, const std::function<FramePointer()>& make) {
  SourceStatus next{.chain = goal.chain};
  try {
    next.frame = make();
    if (!next.frame) return;
  } catch (const pipeline::ModifierError& failure) {
    next.error = failure.what();
    next.failed_modifier = failure.modifier();
  } catch (const std::exception& failure) {
    next = status_;
    next.error = failure.what();
    next.failed_modifier = 0;
  }
  for (size_t i = 0;
       i < goal.chain->steps().size() && (next.error.empty() || next.failed_modifier != 0); ++i) {
    const uint64_t id = goal.chain->steps()[i]->recipe.id;
    if (id != 0 && id == next.failed_modifier) break;
    next.frame = cursor_.result(i);
    if (id != 0) next.results[id] = next.frame;
  }
  next.waiting_ms = waiting_->ms();
  waiting_.reset();
  status_ = std::move(next);
  reached_ = goal;
}

}  // namespace corpuscle::scene
