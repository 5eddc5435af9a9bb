#pragma once

#include <functional>
#include <span>

#include "render/overlays/label_layout.hpp"
#include "render/overlays/overlay.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::render {

/// Makes overlays with words of one height, in an ink that suits the background.
class Captions {
 public:
  Captions(TextRasteriser& text_rasteriser, int height, Rgba background);

  Overlay tag(std::string_view words);
  /// Both functions take a fraction of the way from left to right.
  Overlay scale(const std::string& title, const std::function<Rgba(float)>& colour,
                const std::function<double(float)>& value);
  Overlay list(const std::string& title, std::span<const std::pair<std::string, Rgba>> entries);
  /// A line of so many pixels, under the words.
  Overlay bar(std::string_view words, int pixels);

 private:
  Image set(std::string_view words) { return text_rasteriser_.set(words, height_, ink_); }
  /// With a margin of `pad_` around the content.
  Image card(glm::ivec2 content) const;

  TextRasteriser& text_rasteriser_;
  int height_;
  int pad_;
  Rgba backing_;
  Rgba ink_;
};

/// Sets the legends, scale bar, time stamp and labels of a picture.
class Annotator {
 public:
  std::vector<Overlay> overlays(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                                const scene::View& view, const ReadDepths& read_depths);
  /// Paints them onto an image of that view.
  void annotate(Image& image, const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                const scene::View& view, const ReadDepths& read_depths);

 private:
  TextRasteriser text_rasteriser_;
  LabelLayout labels_{text_rasteriser_};
};

}  // namespace corpuscle::render
