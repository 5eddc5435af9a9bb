#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
#include "molecule/periodic/periodic_molecules.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/maps/surface_colours.hpp"
#include "surface/periodic_images.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::pipeline {
namespace {

class SurfaceLayer final : public Layer {
 public:
  explicit SurfaceLayer(Backend& backend)
      : device_(backend.device()),
        builder_(backend.make<surface::QuickSurf>()),
        periodic_images_(backend.make<surface::PeriodicImages>()),
        gatherer_(backend.make<molecule::MoleculeGatherer>()),
        tint_(backend) {}

  Geometry compute(const LayerInput& input, Progress& progress) override {
    const Settings& settings = input.settings;
    surface::QuickSurfOptions options{settings.number("radius_scale"), settings.number("isovalue"),
                                      settings.number("spacing")};
    ParticleView particles = input.particles.view(input.frame, device_);
    const bool is_periodic = input.frame.is_periodic();
    if (is_periodic && settings.toggle("wrap")) {
      options.within = input.frame.cell;
      particles =
          periodic_images_->images(particles, *input.frame.cell, surface::gaussian_reach(options));
    } else if (is_periodic && input.is_measured && particles.count > 0) {
      particles.positions = gatherer_->gathered(input.frame, input.particles.indices);
    }
    const surface::MeshSize size = builder_->sample(particles, options, progress);
    tint_.prepare(settings, input.frame.origin, size.vertices, progress);
    const float opacity = settings.as_float("opacity");
    return {.shape = Shape::mesh,
            .points = size.vertices,
            .links = size.triangles,
            .origin = input.frame.origin,
            .translucent_links = opacity < 1 ? size.triangles : 0,
            .opacity = opacity};
  }

  void write(GeometryMemory memory) override {
    tint_.write(static_cast<Vertex*>(memory.points), [&](Vertex* plain) {
      builder_->write(plain, static_cast<Triangle*>(memory.links));
    });
  }

  std::optional<molecule::ColourKey> own_key() const override { return tint_.key(); }
  bool is_routine(const Frame& /*frame*/, const Settings& settings) const override {
    return tint_.has_read(settings);
  }

  /// About the number of bricks that an atom reaches.
  double relative_cost(const Settings& settings) const override {
    return std::pow(1 + 1.3 * settings.typical_spacing() * settings.number("radius_scale") /
                            settings.number("spacing"),
                    3);
  }

 private:
  Device& device_;
  std::unique_ptr<surface::QuickSurf> builder_;
  std::unique_ptr<surface::PeriodicImages> periodic_images_;
  std::unique_ptr<molecule::MoleculeGatherer> gatherer_;
  SurfaceColours tint_;
};

/// Wider Gaussians raise the density within a protein as the cube of their width. The isovalue
/// rises toward half of that density, which keeps the enclosed volume about the same.
std::vector<Assignment> at_resolution(const Value& value, double typical_spacing) {
  const double scale = std::get<double>(value);
  const double isovalue = std::pow(std::max(scale, 1.0), 3) * std::clamp(0.5 * scale, 0.5, 1.25);
  return {{"radius_scale", scale}, {"isovalue", isovalue}, {"spacing", scale * typical_spacing}};
}

}  // namespace

const LayerKind& surface_layer_kind() {
  static const Parameters shape{
      declare::number("resolution", 1, {0.05, 100}, {0.5, 4},
                      "Sets radius scale, isovalue and spacing together. Lower shows single atoms, "
                      "and higher only the overall shape.",
                      {.implies = at_resolution}),
      declare::number(
          "radius_scale", 1, {0.001, 1000}, {0.3, 4},
          "The standard deviation of each Gaussian, as a multiple of its particle's radius."),
      declare::number("isovalue", 0.5, {1e-6, 1e9}, {0.05, 100},
                      "The density on the surface, where a lone particle's is 1 at its centre. "
                      "Higher draws the surface in."),
      declare::length(
          "spacing", 1, {0.25, 4},
          "The distance between grid points. Halving it gives four times the triangles."),
      declare::fraction("opacity", 1, "How much the surface hides of what is inside it."),
      declare::toggle("wrap", false,
                      "Count the periodic images too, and cut the surface off at the cell's faces, "
                      "where it is closed."),
      declare::choice("plot", "none", {"none", "area", "volume"}, "What to plot over the frames.")};
  static const Parameters map{
      declare::paths("map", {},
                     "A map whose values colour the surface, such as an electrostatic potential. "
                     "What lies beyond it is grey."),
      declare::choice("map_palette", "red_blue", scale_palette_names(), "Its colours."),
      declare::number("map_low", 0,
                      "The value at the start of the palette. While both ends are equal, the scale "
                      "spans the surface's values, and red_blue is centred on 0."),
      declare::number("map_high", 0, "The value at its end.")};
  static const LayerKind kind{
      .name = "surface",
      .title = "QuickSurf",
      .help = "A smooth surface around the particles: a level of their Gaussian density.",
      .parameters = particle_layer_parameters(shape + declare::group("Colour by a map", map) +
                                              Parameters{radii_parameter()}),
      .make = make_layer<SurfaceLayer>,
      .reach = 2,  // since the Gaussians of many atoms add up
      .plottables = {{{"area", "Area", Dimension::area}, {"volume", "Volume", Dimension::volume}}}};
  return kind;
}

}  // namespace corpuscle::pipeline
