#include "pipeline/maps/surface_colours.hpp"

#include <glm/matrix.hpp>

#include <filesystem>

#include "io/formats.hpp"

namespace corpuscle::pipeline {

void SurfaceColours::prepare(const Settings& settings, dvec3 origin, size_t vertices,
                             const Progress& progress) {
  key_.reset();
  const std::vector<std::string>& paths = settings.words("map");
  if (paths.size() > 1) fail("A surface is coloured by one map, and {} were given.", paths.size());
  if (!paths.empty() && paths != paths_) {
    const io::Format& format = io::choose_format(paths[0], "auto");
    if (format.read_map == nullptr)
      fail("{}: this file is not a map. Give a .dx, .mrc or .cube file.", paths[0]);
    map_ = format.read_map(io::InputFile(paths[0], progress), ignore_warning);
  }
  paths_ = paths;
  if (paths.empty()) return;
  const Lattice& lattice = map_.lattice;
  tint_ = {map_.values.on(device_).data(), lattice, glm::inverse(lattice.steps),
           lattice.origin - origin, palette_named(settings.word("map_palette"))};
  ends_ = {settings.number("map_low"), settings.number("map_high")};
  is_centred_ = settings.word("map_palette") == "red_blue";
  plain_.resize(vertices);
  key_ = {.title = std::filesystem::path(paths[0]).filename(), .scale = tint_.palette};
}

void SurfaceColours::write(Vertex* vertices, const std::function<void(Vertex*)>& make) {
  if (!key_) return make(vertices);
  make(plain_.data());
  if (ends_.x == ends_.y) {
    ends_ = colourer_->range(tint_, plain_.data(), plain_.size());
    if (ends_.x > ends_.y) fail("{}: the surface lies outside this map.", paths_[0]);
    if (is_centred_ && ends_.x < 0 && ends_.y > 0)
      ends_ = vec2(-1, 1) * std::max(-ends_.x, ends_.y);
  }
  colourer_->paint(tint_, ends_, plain_.data(), plain_.size(), vertices);
  key_->ends = {ends_.x, ends_.y};
}

}  // namespace corpuscle::pipeline
