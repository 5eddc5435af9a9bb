#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
#include "molecule/periodic/periodic_molecules.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/maps/surface_colours.hpp"
#include "surface/excluded/excluded.hpp"
#include "surface/mesh_trimmer.hpp"
#include "surface/periodic_images.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::pipeline {
namespace {

class SurfaceLayer final : public Layer {
 public:
  explicit SurfaceLayer(Backend& backend) : backend_(backend) {}

  Geometry compute(const LayerInput& input, Progress& progress) override {
    const Settings& settings = input.settings;
    surface::MeshSize size = sample(input, progress);
    const std::optional<Array<uint32_t>>& near = input.particles.others;
    is_trimmed_ = near.has_value();
    if (near && near->empty()) size = {};
    if (near && size.triangles > 0) {
      write_whole(whole_vertices_.resize(size.vertices), whole_triangles_.resize(size.triangles));
      size = made(trimmer_).count(
          {whole_vertices_.data(), whole_triangles_.data(), size,
           settings.as_float("near_distance"), settings.as_float("spacing"), !input.is_measured},
          input.frame, *near);
    }
    tint_.prepare(settings, input.frame.origin, size.vertices, progress);
    return Geometry::of_mesh(size.vertices, size.triangles, input.frame.origin,
                             settings.as_float("opacity"));
  }

  void write(GeometryMemory memory) override {
    auto* triangles = static_cast<Triangle*>(memory.links);
    tint_.write(static_cast<Vertex*>(memory.points), [&](Vertex* plain) {
      is_trimmed_ ? trimmer_->write(plain, triangles) : write_whole(plain, triangles);
    });
  }

  std::optional<molecule::ColourKey> own_key() const override { return tint_.key(); }
  bool is_routine(const Frame& /*frame*/, const Settings& settings) const override {
    return tint_.has_read(settings) && is_gaussian(settings) == (gaussian_ != nullptr);
  }

  /// About the number of bricks that an atom reaches.
  double relative_cost(const Settings& settings) const override {
    const double reach = is_gaussian(settings)
                             ? 1.3 * settings.typical_spacing() * settings.number("radius_scale")
                             : settings.typical_spacing() + settings.number("probe");
    return std::pow(1 + reach / settings.number("spacing"), 3);
  }

 private:
  static bool is_gaussian(const Settings& settings) {
    return settings.word("method") == "gaussian";
  }

  template <class Interface>
  Interface& made(std::unique_ptr<Interface>& held) const {
    if (!held) held = backend_.make<Interface>();
    return *held;
  }

  surface::MeshSize sample(const LayerInput& input, Progress& progress) {
    const Settings& settings = input.settings;
    const double spacing = settings.number("spacing");
    const double probe = settings.number("probe");
    const bool is_periodic = input.frame.is_periodic();
    const std::optional<Cell> within =
        is_periodic && settings.toggle("wrap") ? input.frame.cell : std::nullopt;
    const surface::QuickSurfOptions options{settings.number("radius_scale"),
                                            settings.number("isovalue"), spacing, within};
    ParticleView particles = input.particles.view(input.frame, backend_.device());
    if (within) {
      // An atom shapes the excluded surface through a probe that touches it.
      particles =
          is_gaussian(settings)
              ? made(images_).images(particles, *within, surface::gaussian_reach(options), 0)
              : made(images_).images(particles, *within, 1, 2 * probe + spacing);
    } else if (is_periodic && input.is_measured && particles.count > 0) {
      particles.positions = made(gatherer_).gathered(input.frame, input.particles.indices);
    }
    if (is_gaussian(settings)) {
      excluded_.reset();
      return made(gaussian_).sample(particles, options, progress);
    }
    gaussian_.reset();
    return made(excluded_).sample(
        particles, {probe, spacing, settings.word("method") == "accessible", within}, progress);
  }

  void write_whole(Vertex* vertices, Triangle* triangles) {
    gaussian_ ? gaussian_->write(vertices, triangles) : excluded_->write(vertices, triangles);
  }

  Backend& backend_;
  std::unique_ptr<surface::QuickSurf> gaussian_;
  std::unique_ptr<surface::ExcludedSurface> excluded_;
  std::unique_ptr<surface::PeriodicImages> images_;
  std::unique_ptr<molecule::MoleculeGatherer> gatherer_;
  std::unique_ptr<surface::MeshTrimmer> trimmer_;
  Buffer<Vertex> whole_vertices_{backend_.device()};
  Buffer<Triangle> whole_triangles_{backend_.device()};
  bool is_trimmed_ = false;
  SurfaceColours tint_{backend_};
};

/// The creases of an excluded surface need a finer grid than Gaussians do.
std::vector<Assignment> by_method(const Value& method, double typical_spacing) {
  return {{"spacing", (std::get<std::string>(method) == "gaussian" ? 1 : 0.5) * typical_spacing}};
}

/// Wider Gaussians raise the density within a protein as the cube of their width. The isovalue
/// rises toward half of that density, which keeps the enclosed volume about the same.
std::vector<Assignment> at_resolution(const Value& value, double typical_spacing) {
  const double scale = std::get<double>(value);
  const double isovalue = std::pow(std::max(scale, 1.0), 3) * std::clamp(0.5 * scale, 0.5, 1.25);
  return {{"radius_scale", scale}, {"isovalue", isovalue}, {"spacing", scale * typical_spacing}};
}

}  // namespace

const LayerKind& surface_layer_kind() {
  static const Assignment of_gaussians{"method", "gaussian"};
  static const Parameters shape{
      declare::choice("method", "gaussian", {"gaussian", "excluded", "accessible"},
                      "The kind of surface: an isosurface of a Gaussian density (QuickSurf), the "
                      "solvent-excluded surface, or the solvent-accessible surface. Setting it "
                      "also resets spacing, which is half as large for the last two.",
                      {.implies = by_method}),
      declare::length("probe", 1.4, {0.5, 5}, "The radius of the probe sphere.",
                      {.only_when = {"method", "excluded accessible"}}),
      declare::number("resolution", 1, {0.05, 100}, {0.5, 4},
                      "Sets radius_scale, isovalue and spacing together. Low values show single "
                      "atoms, and high values only the overall shape.",
                      {.implies = at_resolution, .only_when = of_gaussians}),
      declare::number(
          "radius_scale", 1, {0.001, 1000}, {0.3, 4},
          "The standard deviation of each Gaussian, as a multiple of its particle's radius.",
          {.only_when = of_gaussians}),
      declare::number("isovalue", 0.5, {1e-6, 1e9}, {0.05, 100},
                      "The density on the surface. A single particle has a density of 1 at its "
                      "centre. Higher values shrink the surface.",
                      {.only_when = of_gaussians}),
      declare::length(
          "spacing", 1, {0.25, 4},
          "The distance between grid points. Halving it gives four times the triangles."),
      declare::fraction("opacity", 1,
                        "The opacity of the surface, from 0 (invisible) to 1 (opaque)."),
      declare::selection("near", "",
                         "Show only the part of the surface near these particles, such as a "
                         "ligand. If it is empty, the whole surface is shown."),
      declare::length(
          "near_distance", 4, {2, 12},
          "The surface is shown within this distance of the particles selected by near.",
          {.only_when = {"near", "given"}}),
      declare::needing(
          Needs::periodic_cell,
          declare::toggle("wrap", false,
                          "Apply periodic boundary conditions: include the periodic images, and "
                          "cut and cap the surface at the faces of the cell.")),
      declare::needing(Needs::frames,
                       declare::choice("plot", "none", {"none", "area", "volume"},
                                       "The quantity to plot for each frame: the surface's area, "
                                       "its enclosed volume, or none."))};
  static const Assignment with_map{"map", "given"};
  static const Parameters map{
      declare::paths("map", {},
                     "A map file whose values colour the surface, such as an electrostatic "
                     "potential. Parts of the surface outside the map are grey."),
      declare::choice("map_palette", "red_blue", scale_palette_names(),
                      "The colour scale for the map's values.", {.only_when = with_map}),
      declare::number(
          "map_low", 0,
          "The map value at the low end of the colour scale. If both ends are equal, the range is "
          "taken from the values on the surface, and red_blue is centred on 0.",
          {.only_when = with_map}),
      declare::number("map_high", 0, "The map value at the high end of the colour scale.",
                      {.only_when = with_map})};
  static const LayerKind kind{
      .name = "surface",
      .title = "Surface",
      .help = "A surface around the particles: QuickSurf, solvent-excluded or solvent-accessible.",
      .parameters = particle_layer_parameters(shape + declare::group("Colour by a map", map) +
                                              Parameters{radii_parameter()}),
      .make = make_layer<SurfaceLayer>,
      .reach = 2,  // since the Gaussians of many atoms add up
      .plottables = {{{"area", "Area", Dimension::area}, {"volume", "Volume", Dimension::volume}}},
      .second_selection = "near"};
  return kind;
}

}  // namespace corpuscle::pipeline
