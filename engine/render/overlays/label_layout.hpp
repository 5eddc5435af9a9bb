// Finds each label a place near what it names, where it covers no other and little of the picture.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "pipeline/layer.hpp"
#include "render/overlays/overlay.hpp"
#include "render/renderer.hpp"

namespace corpuscle::render {

/// Gives the depths of the picture. It is called at most once, and only if a label needs them.
using ReadDepths = std::function<DepthImage()>;

class LabelLayout {
 public:
  struct Layer {
    const pipeline::LayerReport* report;
    bool is_clipped;
  };

  explicit LabelLayout(TextRasteriser& text_rasteriser) : text_rasteriser_(text_rasteriser) {}

  /// Adds the labels, and lines to any that lie far off, to overlays that they keep clear of. One
  /// that finds no place is left out. `height` is that of words of size 1.
  void add(std::vector<Overlay>& overlays, std::span<const Layer> layers, const scene::View& view,
           int height, const ReadDepths& read_depths);

 private:
  /// The image of a label's words, with an outline in the background's colour. It is cached.
  const Image& set(const std::string& words, int height, Rgba ink, Rgba background);

  TextRasteriser& text_rasteriser_;
  std::map<std::tuple<std::string, int, Rgba, Rgba>, Image> images_;
};

}  // namespace corpuscle::render
