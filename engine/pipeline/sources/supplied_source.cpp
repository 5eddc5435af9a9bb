#include "pipeline/sources/supplied_source.hpp"

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/modifiers/source_keys.hpp"

namespace corpuscle::pipeline {
namespace {

struct Offers {
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Source>> by_name;
};

Offers& offers() {
  static Offers all;
  return all;
}

std::shared_ptr<Source> open_supplied(const Settings& settings, Backend& /*backend*/,
                                      const Warn& /*warn*/, Progress& /*progress*/) {
  const std::scoped_lock lock(offers().mutex);
  const auto* found = find_in(offers().by_name, settings.word("given"));
  if (std::shared_ptr<Source> source = found != nullptr ? found->lock() : nullptr) return source;
  fail("No source named {} has been passed from Python.", excerpt(settings.word("given")));
}

}  // namespace

LatestFrames::LatestFrames(Frame first, Units units) {
  first.index = 0;
  units_ = std::move(units);
  latest_ = first_ = std::make_shared<const Frame>(std::move(first));
}

void LatestFrames::push(Frame frame) {
  const std::scoped_lock lock(mutex_);
  frame.index = latest_->index + 1;
  latest_ = std::make_shared<const Frame>(std::move(frame));
}

FramePointer LatestFrames::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

FramePointer LatestFrames::frame(size_t index, const Cursor& /*cursor*/) {
  return index == 0 ? first_ : latest();
}

FramesOnDemand::FramesOnDemand(Frame first, Units units, size_t count, FrameCache::Read read)
    : count_(count),
      cache_([this,
              read = std::move(read)](size_t index) { return index == 0 ? *first_ : read(index); },
             0) {
  units_ = std::move(units);
  first_ = std::make_shared<const Frame>(std::move(first));
}

FramePointer FramesOnDemand::frame(size_t index, const Cursor& cursor) {
  return cache_.get(index, cursor, count_);
}

std::string offer_source(const std::shared_ptr<Source>& source, const std::string& title) {
  const std::scoped_lock lock(offers().mutex);
  auto& by_name = offers().by_name;
  std::erase_if(by_name, [](const auto& each) { return each.second.expired(); });
  std::string name = title;
  for (int number = 2; !by_name.try_emplace(name, source).second; ++number)
    name = text("{} {}", title, number);
  return name;
}

const SourceKind& supplied_source_kind() {
  static const SourceKind kind{
      .name = "python",
      .parameters =
          with_modifier_parameters({}) +
          declare::group(
              "Python",
              {declare::text("given", "",
                             "The name of the arrays or the object that was passed from Python.")},
              Effect::restart),
      .open = open_supplied};
  return kind;
}

}  // namespace corpuscle::pipeline
