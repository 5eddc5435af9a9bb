#include "render/overlays/label_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace corpuscle::render {
namespace {

/// In pixels from the picture's top left corner.
struct PixelBox {
  dvec2 low;
  dvec2 high;

  bool meets(const PixelBox& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
           other.low.y < high.y;
  }
  dvec2 nearest(dvec2 point) const { return glm::clamp(point, low, high); }
  double distance(dvec2 point) const { return glm::distance(point, nearest(point)); }
};

struct Disc {
  dvec2 centre;
  double radius;
};

/// A sphere of the scene, as the picture shows it.
struct SeenSphere : Disc {
  double depth;

  static std::optional<SeenSphere> of(const scene::View& view, dvec3 centre, double radius) {
    const std::optional<dvec2> place = view.place_of(centre);
    if (!place) return std::nullopt;
    const scene::Camera& camera = view.camera;
    const double depth = camera.distance - (camera.orientation() * (centre - camera.target)).z;
    const double pixels = view.image.y / (2 * camera.half_height()) *
                          (camera.orthographic ? 1 : camera.distance / depth);
    return SeenSphere{{*place, radius * pixels}, depth};
  }
};

bool is_cut_away(const scene::View& view, dvec3 point) {
  if (!view.look.clip) return false;
  const scene::Clip& clip = *view.look.clip;
  const dvec3 normal =
      clip.normal == dvec3(0) ? dvec3(0, 0, 1) * view.camera.orientation() : clip.normal;
  const double beyond = glm::dot(point - view.camera.target, normal) - clip.position;
  return beyond > 0 || (clip.thickness > 0 && beyond < -clip.thickness);
}

dvec2 direction_at(double turns) {
  return {std::cos(2 * std::numbers::pi * turns), -std::sin(2 * std::numbers::pi * turns)};
}

/// A thin line, as an image that just holds it.
Overlay leader(dvec2 from, dvec2 to, double width, Rgba ink) {
  const glm::ivec2 corner = glm::floor(glm::min(from, to) - width - 1.0);
  Overlay line{blank_image(glm::ivec2(glm::max(from, to) + width + 2.0) - corner), corner,
               "leader"};
  for (int y = 0; y < line.image.height; ++y) {
    for (int x = 0; x < line.image.width; ++x) {
      const dvec2 point = dvec2(corner + glm::ivec2(x, y)) + 0.5 - from;
      const double along =
          std::clamp(glm::dot(point, to - from) / glm::dot(to - from, to - from), 0.0, 1.0);
      const double cover = 0.5 + width / 2 - glm::distance(point, along * (to - from));
      paint(line.image, {x, y}, ink, static_cast<float>(0.7 * std::clamp(cover, 0.0, 1.0)));
    }
  }
  return line;
}

/// What is in the way of labels in one picture.
struct Obstacles {
  dvec2 picture;
  std::vector<PixelBox> taken;
  std::vector<Disc> kept_clear;
  std::vector<dvec2> anchors;
  std::optional<DepthImage> depths;

  /// Whether something opaque lies before nearly all of a sphere.
  bool hide(const SeenSphere& seen, double radius) const {
    constexpr int samples = 9;
    int hidden = 0;
    for (int k = 0; k < samples; ++k) {
      const dvec2 point =
          seen.centre + (k == 0 ? 0 : 0.4 * seen.radius) * direction_at(k / (samples - 1.0));
      hidden += depths.value().at(point / picture) < seen.depth - 1.05 * radius ? 1 : 0;
    }
    return hidden >= samples - 1;
  }

  bool allow(const PixelBox& box) const {
    return box.low.x >= 0 && box.low.y >= 0 && box.high.x <= picture.x && box.high.y <= picture.y &&
           std::ranges::none_of(taken, [&](const PixelBox& each) { return each.meets(box); });
  }

  /// The penalty for a label in this box, as the distance in text heights that is worth moving to
  /// avoid it.
  double cost(const PixelBox& box, dvec2 own) const {
    const double height = box.high.y - box.low.y;
    const auto is_covered = [&](const Disc& disc) {
      return box.distance(disc.centre) < disc.radius;
    };
    double sum = std::ranges::any_of(kept_clear, is_covered) ? 20 : 0;
    // Beside another's anchor, a label would seem to name that.
    for (const dvec2 other : anchors)
      sum += other != own && box.distance(other) < 0.6 * height ? 1.5 : 0;
    constexpr int columns = 14;
    constexpr int rows = 5;
    const dvec2 margin(0.15 * height, 0);
    int covered = 0;
    for (int k = 0; k < columns * rows && depths; ++k) {
      const dvec2 point = glm::mix(box.low - margin, box.high + margin,
                                   dvec2(k % columns, k / columns) / dvec2(columns - 1, rows - 1));
      covered += depths->at(point / picture) < DepthImage::nothing ? 1 : 0;
    }
    // Where all is covered, as on a surface, going far gains little.
    sum += 0.25 * std::min(covered, 8) + (covered > 0 ? 1 : 0);
    return sum;
  }

  std::optional<PixelBox> place(dvec2 anchor, dvec2 size) const {
    constexpr int directions = 16;
    std::optional<PixelBox> best;
    double least = HUGE_VAL;
    for (int ring = 0; ring < 12; ++ring) {
      const double gap = 0.35 + 0.5 * ring;
      if (gap >= least) break;
      for (int k = 0; k < directions; ++k) {
        // The first is up and to the right.
        const dvec2 way = direction_at((k + 2.0) / directions);
        const dvec2 edge = way / std::max(std::abs(way.x), std::abs(way.y));
        const dvec2 low = glm::round(anchor + gap * size.y * way + (edge - 1.0) * size / 2.0);
        const PixelBox box{low, low + size};
        if (!allow(box)) continue;
        if (const double own = gap + cost(box, anchor); own < least) {
          least = own;
          best = box;
        }
      }
    }
    return best;
  }
};

}  // namespace

const Image& LabelLayout::set(const std::string& words, int height, Rgba ink, Rgba background) {
  constexpr size_t most_pixels = 1 << 23;
  if (images_.size() * height * height * 5 > most_pixels) images_.clear();
  const auto [found, is_new] = images_.try_emplace({words, height, ink, background});
  Image& image = found->second;
  if (!is_new) return image;
  const int rim = std::max(height / 12, 1);
  const Image behind = text_rasteriser_.set(words, height, background);
  image = blank_image({behind.width + 2 * rim, height + 2 * rim});
  for (int k = 0; k < 16; ++k)
    paint(image, rim + glm::ivec2(glm::round(1.0 * rim * direction_at(k / 16.0))), behind);
  paint(image, glm::ivec2(rim), text_rasteriser_.set(words, height, ink));
  return image;
}

void LabelLayout::add(std::vector<Overlay>& overlays, std::span<const Layer> layers,
                      const scene::View& view, int height, const ReadDepths& read_depths) {
  struct Shown {
    const pipeline::Label* label;
    const pipeline::LabelStyle* style;
    dvec2 anchor;
  };
  Obstacles obstacles{view.image};
  for (const Overlay& each : overlays) {
    obstacles.taken.push_back(
        {each.corner, each.corner + glm::ivec2(each.image.width, each.image.height)});
  }
  std::vector<Shown> shown;
  for (const auto& [report, is_clipped] : layers) {
    const pipeline::LabelStyle& style = report->label_style;
    for (const glm::dvec4 sphere : style.keep_clear) {
      if (const auto seen = SeenSphere::of(view, sphere, sphere.w))
        obstacles.kept_clear.push_back({seen->centre, seen->radius});
    }
    for (const pipeline::Label& label : report->labels) {
      const auto seen = SeenSphere::of(view, label.place, label.radius);
      if (!seen || PixelBox{dvec2(0), view.image}.distance(seen->centre) > 0 ||
          (is_clipped && is_cut_away(view, label.place)))
        continue;
      if (style.can_be_hidden && !obstacles.depths) obstacles.depths = read_depths();
      if (style.can_be_hidden && obstacles.hide(*seen, label.radius + style.offset.z)) continue;
      shown.push_back({&label, &style, seen->centre});
      obstacles.anchors.push_back(seen->centre);
    }
  }
  std::vector<Overlay> labels;
  for (const auto& [label, style, anchor] : shown) {
    const int own_height = std::max(static_cast<int>(std::lround(height * style->size)), 1);
    if (own_height > view.image.y) continue;
    const Rgba ink = style->colour.value_or(ink_on(view.look.background));
    const Image& image = set(label->words, own_height, ink, view.look.background | 0xff000000);
    const dvec2 size(image.width, image.height);
    std::optional<PixelBox> box;
    if (const auto middle = view.place_of(label->place + style->offset * view.camera.orientation());
        middle && dvec2(style->offset) != dvec2(0)) {
      const dvec2 low = glm::round(*middle - size / 2.0);
      if (obstacles.allow({low, low + size})) box = {low, low + size};
    }
    if (!box) box = obstacles.place(anchor, size);
    if (!box) continue;
    obstacles.taken.push_back(*box);
    if (box->distance(anchor) > size.y)
      overlays.push_back(leader(anchor, box->nearest(anchor), own_height / 20.0, ink));
    labels.push_back({image, box->low, "", label->words});
  }
  std::ranges::move(labels, std::back_inserter(overlays));
}

}  // namespace corpuscle::render
