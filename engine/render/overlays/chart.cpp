#include "render/overlays/chart.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/heat_map.hpp"
#include "data/palette.hpp"
#include "render/overlays/overlay.hpp"

namespace corpuscle::render {
namespace {

/// From values to pixels.
struct ChartAxis {
  Range ends;  ///< or their logarithms
  bool is_logarithmic = false;
  double first_pixel = 0;
  double last_pixel = 1;

  double scaled(double value) const { return is_logarithmic ? std::log10(value) : value; }
  double pixel(double value) const {
    return std::lerp(first_pixel, last_pixel, (scaled(value) - ends.low) / (ends.high - ends.low));
  }

  /// Takes the ends of some values, with a margin that is a share of their spread.
  void fit(std::span<const double> values, double margin, bool holds_zero) {
    ends = holds_zero ? Range{0, 0} : Range{HUGE_VAL, -HUGE_VAL};
    for (const double value : values) {
      if (std::isfinite(scaled(value)))
        ends = {std::min(ends.low, scaled(value)), std::max(ends.high, scaled(value))};
    }
    if (ends.low > ends.high) ends = {0, 1};
    const double room = ends.high > ends.low ? margin * (ends.high - ends.low)
                                             : std::max(0.5, 0.01 * std::abs(ends.low));
    ends = {holds_zero && ends.low == 0 ? 0 : ends.low - room, ends.high + room};
  }

  /// Round values within its ends.
  std::vector<double> ticks() const {
    const double least = (ends.high - ends.low) / 7;
    const double power = std::pow(10, std::floor(std::log10(least)));
    double step = power * (least > 5 * power ? 10 : least > 2 * power ? 5 : 2);
    if (is_logarithmic && ends.high - ends.low > 2) step = std::ceil(step);
    std::vector<double> all;
    for (auto k = std::llround(std::ceil(ends.low / step));
         static_cast<double>(k) * step <= ends.high; ++k)
      all.push_back(is_logarithmic ? std::pow(10, static_cast<double>(k) * step)
                                   : static_cast<double>(k) * step);
    return all;
  }
  std::string label(double value) const { return readable(value, is_logarithmic ? 3 : 7); }
};

class ChartPainter {
 public:
  ChartPainter(const DataTable& table, const std::vector<std::string>& headings)
      : table_(table), headings_(headings) {}

  Image draw() {
    using Shape = DataTable::Chart::Shape;
    const DataTable::Chart& chart = table_.chart;
    x_ = {
        {}, chart.is_logarithmic.x, left, size.x - (chart.shape == Shape::heat_map ? 300.0 : 70.0)};
    y_ = {{}, chart.is_logarithmic.y, bottom, top};
    chart.shape == Shape::heat_map ? draw_heat_map() : draw_series(chart.shape == Shape::bars);
    draw_axes();
    return std::move(image_);
  }

 private:
  static constexpr glm::ivec2 size{1600, 1100};
  static constexpr int left = 230;
  static constexpr int top = 70;
  static constexpr int bottom = 950;
  static constexpr int text_height = 40;

  void fill(dvec2 from, dvec2 to, Rgba colour) {
    const glm::ivec2 low = glm::round(glm::min(from, to));
    paint_box(image_, low, glm::max(glm::ivec2(glm::round(glm::max(from, to))) - low, 1), colour);
  }
  /// `anchor` is the point of the words that lies at `place`, as fractions of their size.
  void write(std::string_view words, dvec2 place, dvec2 anchor) {
    const Image set = letters_.set(words, text_height, ink_);
    paint(image_, place - anchor * dvec2(set.width, set.height), set);
  }

  void draw_series(bool has_bars) {
    const std::span<const double> across = table_.columns[table_.chart.x].values.host();
    const std::span<const double> up = table_.columns[table_.chart.y].values.host();
    const auto rows = static_cast<double>(across.size());
    x_.fit(across, has_bars ? 0.5 / std::max(rows - 1, 1.0) : 0, false);
    y_.fit(up, 0.05, has_bars);
    const Rgba colour = from_hex(0x2a6f9e);
    const double half_bar = 0.45 * (x_.last_pixel - x_.first_pixel) / std::max(rows, 1.0);
    dvec2 before(NAN);
    for (size_t row = 0; row < across.size(); ++row) {
      const dvec2 point(x_.pixel(across[row]), y_.pixel(up[row]));
      if (has_bars && up[row] != 0) {
        fill({point.x - half_bar, y_.pixel(0)}, {point.x + half_bar, point.y}, colour);
      } else if (!has_bars && std::isfinite(point.x + point.y)) {
        draw_stroke(std::isfinite(before.x + before.y) ? before : point, point, colour);
      }
      before = point;
    }
  }

  void draw_stroke(dvec2 from, dvec2 to, Rgba colour) {
    constexpr double radius = 2.5;
    const glm::ivec2 low = glm::min(from, to) - radius - 1.0;
    const glm::ivec2 high = glm::max(from, to) + radius + 1.0;
    const dvec2 way = to - from;
    for (glm::ivec2 pixel = low; pixel.y <= high.y; ++pixel.y) {
      for (pixel.x = low.x; pixel.x <= high.x; ++pixel.x) {
        const dvec2 offset = dvec2(pixel) + 0.5 - from;
        const double along =
            std::clamp(glm::dot(offset, way) / (glm::dot(way, way) + 1e-9), 0.0, 1.0);
        const double cover = radius + 0.5 - glm::distance(offset, along * way);
        if (cover > 0) paint(image_, pixel, colour, static_cast<float>(std::min(cover, 1.0)));
      }
    }
  }

  void draw_heat_map() {
    const HeatMap map(table_, bottom - top);
    x_.ends = map.x;
    y_.ends = map.y;
    const auto corner = [&](glm::ivec2 square) {
      return glm::mix(dvec2(left, bottom), dvec2(x_.last_pixel, top),
                      dvec2(square) / dvec2(map.counts));
    };
    for (int k = 0; k < std::ssize(map.rows); ++k) {
      const glm::ivec2 square(k % map.counts.x, k / map.counts.x);
      if (map.rows[k] != HeatMap::empty) fill(corner(square), corner(square + 1), map.colours[k]);
    }
    const dvec2 key(x_.last_pixel + 40, top);
    write(headings_[table_.chart.value], key, {0, 0});
    const std::span<const Category> categories = table_.columns[table_.chart.value].categories;
    for (dvec2 place = key; const Category& each : categories) {
      place.y += 1.4 * text_height;
      fill(place + 4.0, place + 36.0, from_hex(each.hex));
      write(each.name, place + dvec2(52, 0), {0, 0});
    }
    if (!categories.empty()) return;
    const ChartAxis scale{map.values, false, bottom, top + 2 * text_height};
    const Palette palette = palette_named("viridis");
    for (int y = top + 2 * text_height; y < bottom; ++y)
      fill({key.x, y}, {key.x + 40, y + 1},
           palette.at(static_cast<float>((bottom - y) / (bottom - scale.last_pixel))));
    for (const double tick : scale.ticks())
      write(scale.label(tick), {key.x + 52, scale.pixel(tick)}, {0, 0.5});
  }

  void draw_axes() {
    fill({left - 3, top}, {left, bottom + 3}, ink_);
    fill({left, bottom}, {x_.last_pixel, bottom + 3}, ink_);
    for (const double tick : x_.ticks()) {
      fill({x_.pixel(tick) - 1.5, bottom}, {x_.pixel(tick) + 1.5, bottom + 16}, ink_);
      write(x_.label(tick), {x_.pixel(tick), bottom + 22}, {0.5, 0});
    }
    for (const double tick : y_.ticks()) {
      fill({left - 16, y_.pixel(tick) - 1.5}, {left, y_.pixel(tick) + 1.5}, ink_);
      write(y_.label(tick), {left - 24, y_.pixel(tick)}, {1, 0.5});
    }
    write(headings_[table_.chart.x], {(left + x_.last_pixel) / 2, size.y - 24}, {0.5, 1});
    const Image words = letters_.set(headings_[table_.chart.y], text_height, ink_);
    for (int k = 0; k < std::ssize(words.pixels); ++k)
      paint(image_, {16 + k / words.width, (top + bottom + words.width) / 2 - k % words.width},
            words.pixels[k]);
  }

  const DataTable& table_;
  const std::vector<std::string>& headings_;
  Rgba ink_ = from_hex(0x202428);
  Image image_{size.x, size.y, std::vector<Rgba>(size_t{size.x} * size.y, from_hex(0xffffff))};
  TextRasteriser letters_;
  ChartAxis x_;
  ChartAxis y_;
};

}  // namespace

Image draw_chart(const DataTable& table, const std::vector<std::string>& headings) {
  return ChartPainter(table, headings).draw();
}

}  // namespace corpuscle::render
