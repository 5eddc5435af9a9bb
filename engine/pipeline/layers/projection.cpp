#include "data/projection.hpp"

#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

/// Such as "Msun/kpc²". Words stand in for units that the source does not state.
std::string density_unit(const LayerInput& input, bool counts_particles, bool is_slice) {
  const Metadata& metadata = input.frame.topology->metadata;
  std::string length = input.chain ? input.chain->source().units().length : "";
  std::string mass = length == "Å" ? "Da" : "mass";
  if (const std::string* stated = find_in(metadata, "Mass_unit")) mass = *stated;
  if (const std::string* stated = find_in(metadata, "Length_unit")) length = *stated;
  if (length.empty()) length = "length";
  if (length.find(' ') != std::string::npos) length = text("({})", length);
  return text("{}/{}{}", counts_particles ? "particles" : mass, length, is_slice ? "³" : "²");
}

class ProjectionLayer final : public Layer {
 public:
  explicit ProjectionLayer(Backend& backend) : device_(backend.device()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Frame& frame = input.frame;
    const Settings& settings = input.settings;
    const auto made = std::make_shared<Projection>();
    made->chosen = on_device(input.particles.indices);
    made->positions = on_device(frame.positions);
    if (has_mass(input)) made->masses = scalars(frame, "mass");
    made->smoothing_lengths = scalars(frame, "smoothing_length");
    made->other_lengths = scalars(frame, "smoothing");
    if (made->other_lengths.empty()) made->other_lengths = scalars(frame, "radius");
    made->blur = settings.as_float("blur");
    made->origin = frame.origin;
    made->cell = frame.cell;
    if (settings.toggle("slice")) made->slice = settings.number("slice_offset");
    const bool is_mean = settings.word("mean_of") != "none";
    if (is_mean) {
      take_values(input, *made);
    } else {
      made->title = made->slice ? "Density" : "Column density";
      made->unit = density_unit(input, made->masses.empty(), made->slice.has_value());
    }
    const std::string& scale = settings.word("colour_scale");
    made->palette = palette_named(settings.word("scale_palette"));
    made->is_logarithmic = scale == "log" || (scale == "auto" && !is_mean);
    made->ends = {settings.number("colour_low"), settings.number("colour_high")};
    return {.shape = Shape::projection,
            .points = made->chosen.size(),
            .origin = frame.origin,
            .projection = made};
  }

  void write(GeometryMemory /*memory*/) override {}

 private:
  /// A copy of an array shares only what exists, so the upload comes first.
  template <class T>
  Array<T> on_device(const Array<T>& array) const {
    array.on(device_);
    return array;
  }

  /// Empty unless the frame has such a column, of one number for each particle.
  Array<float> scalars(const Frame& frame, std::string_view name) const {
    const NumberColumn* column = frame.column(name);
    return column != nullptr && column->width == 1 ? on_device(column->values) : Array<float>();
  }

  /// Whether any chosen particle has a mass. It is remembered, since asking may need a download.
  bool has_mass(const LayerInput& input) {
    const NumberColumn* column = input.frame.column("mass");
    if (column == nullptr) return false;
    if (weighed_version_ != input.particles.version ||
        (!has_mass_ && input.frame.columns.contains("mass"))) {
      has_mass_ = std::ranges::any_of(
          input.particles.indices.host(),
          [masses = column->values.host()](uint32_t i) { return masses[i] > 0; });
      weighed_version_ = input.particles.version;
    }
    return has_mass_;
  }

  void take_values(const LayerInput& input, Projection& made) const {
    const std::string& name = input.settings.word("mean_of");
    made.title = "Mean " + name;
    const NumberColumn* column = input.frame.column(molecule::column_meant(input.frame, name));
    if (column == nullptr) {
      const std::vector<double> numbers = molecule::find_numbers(input.frame, name);
      made.values = on_device(Array(std::vector<float>(numbers.begin(), numbers.end())));
      return;
    }
    made.values = on_device(column->values);
    made.value_width = column->width;
    if (input.chain) made.unit = input.chain->source().units().name_of(column->dimension);
  }

  Device& device_;
  std::optional<uint64_t> weighed_version_;
  bool has_mass_ = false;
};

Parameters projection_parameters() {
  const Parameters own{
      declare::selection("selection", "all", "The particles to project, such as: component gas."),
      declare::choice(
          "mean_of", "none", {"none"},
          "A column whose mass-weighted mean is shown. With none, the density is shown.",
          {.control = Control::attribute}),
      declare::toggle("slice", false,
                      "Show a slice in a plane that faces the camera, instead of the integral "
                      "along the line of sight."),
      declare::number("slice_offset", 0,
                      "The distance of the slice from the camera's target, toward the camera.",
                      {.dimension = Dimension::length, .only_when = {"slice", true}}),
      declare::number("blur", 1, {0, 1000}, {0.2, 4},
                      "A factor on each particle's smoothing length. That length is taken from the "
                      "column smoothing_length, or else the column smoothing, or else the radius."),
      declare::choice("colour_scale", "auto", {"auto", "log", "linear"},
                      "Whether the colour scale is logarithmic or linear. With auto, it is "
                      "logarithmic for a density and linear for a mean."),
      declare::number("colour_low", 0,
                      "The value at the dark end of the colour scale. If both ends are equal, the "
                      "range is taken from the image."),
      declare::number("colour_high", 0, "The value at the light end of the colour scale."),
      declare::choice("scale_palette", "magma", scale_palette_names(),
                      "The colour map of the image.")};
  return layer_parameters(own + declare::group("More", {altlocs_parameter()}));
}

}  // namespace

const LayerKind& projection_layer_kind() {
  static const LayerKind kind{"projection", "Projection",
                              "Column density, the mass-weighted mean of a column, or a slice, "
                              "with a colour bar.",
                              projection_parameters(), make_layer<ProjectionLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
