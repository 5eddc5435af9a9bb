#include "scene/series.hpp"

#include "core/strings.hpp"
#include "scene/file_source.hpp"
#include "scene/live_source.hpp"

namespace corpuscle {

Parameters with_modifier_parameters(Parameters own) {
  own.insert(
      own.end(),
      {{.name = "align",
        .control = Control::text,
        .initial = "",
        .help =
            "A selection, such as: protein and name CA. Each frame is moved and turned, with its "
            "periodic images, to lay these atoms over the reference's. Empty leaves frames as "
            "they are stored."},
       {.name = "align_frame",
        .control = Control::integer,
        .initial = int64_t{0},
        .help = "The frame that is the reference, counted from 0.",
        .allowed = {.low = 0}},
       {.name = "align_to",
        .control = Control::paths,
        .initial = std::vector<std::string>(),
        .help = "Another structure to take the reference from. The selection must choose the same "
                "atoms in it, in the same order."}});
  return own;
}

Series::Series(std::shared_ptr<Source> source, const Settings& settings, Backend& backend,
               Progress& progress)
    : source_(std::move(source)) {
  if (settings.has("periodic") && settings.word("periodic") != "auto") {
    periodic_ = settings.word("periodic") == "on";
  }
  if (!settings.has("align") || trim(settings.word("align")).empty()) return;
  const FramePointer model = reference(settings, backend, progress);
  const FramePointer first = frame(0, 0, true);
  fit_.emplace(backend, settings.word("align"), *first, *model);
}

bool Series::is_stored() const {
  return live(*source_) == nullptr;
}

FramePointer Series::reference(const Settings& settings, Backend& backend,
                               Progress& progress) const {
  std::shared_ptr<Source> holder = source_;
  if (!settings.words("align_to").empty()) {
    Settings files(file_source_kind().parameters);
    files.set("files", settings["align_to"]);
    holder = file_source_kind().open(files, backend, [](const std::string&) {}, progress);
  }
  const auto index = static_cast<size_t>(settings.integer("align_frame"));
  if (index > 0 && live(*holder) != nullptr)
    fail("A simulation can be aligned only to its frame 0, or to a file.");
  if (const size_t count = holder->count_frames(index + 1, progress); index > 0 && index >= count) {
    fail("There is no frame {} to align to. The reference has {}, counted from 0.", index, count);
  }
  if (holder == source_) return frame(index, 0, true);
  return index == 0 ? holder->first() : holder->frame(index, 0, true);
}

FramePointer Series::frame(size_t index, int64_t stride, bool wait) const {
  FramePointer stored = source_->frame_count() == 0 ? nullptr : source_->frame(index, stride, wait);
  if (!stored && index == 0) stored = source_->first();
  if (!stored) return nullptr;
  auto result = std::make_shared<Frame>(*stored);
  result->index = index;
  if (result->cell && periodic_) result->cell->periodic = glm::bvec3(*periodic_);
  if (fit_ || periodic_) result->rings.reset();
  if (fit_) fit_->apply(*result);
  return result;
}

}  // namespace corpuscle
