#include "pipeline/chain_cursor.hpp"

#include "base/stopwatch.hpp"

namespace corpuscle::pipeline {

FramePointer ChainCursor::frame(const ModifierChain& chain, size_t index, Progress& progress) {
  cache_.resize(std::max(cache_.size(), chain.steps().size()));
  return after(chain, chain.steps().size(), index, cursor, progress);
}

std::vector<FramePointer> ChainCursor::inputs_of(const ModifierChain& chain, size_t step,
                                                 size_t index, const Cursor& way,
                                                 Progress& progress) {
  size_t reach = std::min(chain.steps()[step]->modifier->reach(), index);
  if (reach == 0) {
    const FramePointer input = after(chain, step, index, way, progress);
    return input ? std::vector{input} : std::vector<FramePointer>();
  }
  Source& source = chain.source();
  const size_t count =
      way.waits ? source.count_frames(index + reach + 1, progress) : source.frame_count();
  reach = std::min(reach, count - 1 - index);  // a window that stays symmetric does not lag behind
  std::map<size_t, FramePointer>& around = cache_[step].around;
  std::erase_if(around, [&](const auto& kept) {
    return kept.first + reach < index || kept.first > index + reach;
  });
  std::vector<FramePointer> inputs;
  for (size_t each = index - reach; each <= index + reach; ++each) {
    FramePointer& input = around[each];
    if (!input) {
      const FramePointer own =
          after(chain, step, each, {way.stride < 0 ? -1 : 1, way.waits, way.identity}, progress);
      if (!own) return {};
      // A copy, or what the step uploads would stay with the frame in its source's cache.
      input = std::make_shared<const Frame>(*own);
    }
    inputs.push_back(input);
  }
  return inputs;
}

FramePointer ChainCursor::after(const ModifierChain& chain, size_t steps, size_t index,
                                const Cursor& way, Progress& progress) {
  if (steps == 0) {
    Source& source = chain.source();
    const FramePointer stored = source.frame_count() == 0 ? nullptr : source.frame(index, way);
    return !stored && index == 0 ? source.first() : stored;
  }
  const std::shared_ptr<ModifierChain::Step>& step = chain.steps()[steps - 1];
  Cached& cached = cache_[steps - 1];
  if (cached.step.lock() != step) cached = {step};
  const std::vector<FramePointer> inputs = inputs_of(chain, steps - 1, index, way, progress);
  if (inputs.empty()) return nullptr;
  const FramePointer& middle = inputs[inputs.size() / 2];
  if (way.waits) step->modifier->await_results(progress);
  const uint64_t revision = step->modifier->revision();
  if (cached.output && cached.output->index == index && cached.input.lock() == middle &&
      cached.input_count == inputs.size() && cached.revision == revision)
    return cached.output;

  cached.output.reset();
  auto result = std::make_shared<Frame>(*middle);
  result->index = index;
  const std::scoped_lock lock(step->mutex);
  const Stopwatch watch;
  try {
    step->modifier->apply(inputs, *result, progress);
  } catch (const Error& cause) {
    if (step->recipe.id == 0) throw;
    throw ModifierError(text("{}: {}", step->recipe.kind, cause.what()), step->recipe.id);
  }
  step->ms = watch.ms();
  cached.input = middle;
  cached.revision = revision;
  cached.input_count = inputs.size();
  return cached.output = result;
}

}  // namespace corpuscle::pipeline
