#include "analysis/profile.hpp"

#include <glm/trigonometric.hpp>

#include <numbers>

#include "analysis/analysis.hpp"
#include "analysis/table_mean.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::analysis {
namespace {

bool is_a_density(const std::string& column) {
  return column == "mass_density" || column == "number_density";
}

bool has_masses(const Frame& frame) {
  return std::ranges::any_of(frame.column("mass")->values.host(),
                             [](float mass) { return mass > 0; });
}

class ProfileModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  /// How the bins lie in a frame. They are even in the logarithm of a radius, or else in the
  /// length.
  struct Bins {
    double low = 0;
    double high = 1;
    bool is_logarithmic = false;

    double at(double fraction) const {
      return is_logarithmic ? low * std::pow(high / low, fraction) : std::lerp(low, high, fraction);
    }
  };

  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    if (column_ == "rotation" && axis_ != radial)
      fail("The rotation is a profile along r. Set along to r, or choose another column.");
    if (!first_bins_) {
      const FramePointer first = input_frame(0, progress);
      if (column_ == "mass_density" && !has_masses(*first)) column_ = "number_density";
      first_bins_ = bins_of_first_frame(first);
    }
    const auto count = static_cast<uint32_t>(settings.integer("bins"));
    const Cell cell = Cell::or_open(frame.cell);
    Bins bins = *first_bins_;
    SumInBins sum{.positions = workspace.on_device(frame.positions),
                  .chosen = workspace.on_device(chosen),
                  .is_logarithmic = bins.is_logarithmic,
                  .bin_count = count};
    Frame measured{.topology = frame.topology};
    if (axis_ == radial) {
      measure_radii(frame, chosen, measured);
      sum.radii = workspace.on_device(measured.column("radius")->values);
      sum.start = bins.is_logarithmic ? std::log(bins.low) : 0;
    } else {
      sum.normal = normal_of(frame);
      sum.wraps = cell.periodic[axis_] && input.alignment() == nullptr;
      if (sum.wraps)
        bins = {glm::dot(sum.normal, cell.corner),
                glm::dot(sum.normal, cell.corner + cell.edges[axis_])};
      sum.start = bins.low - glm::dot(sum.normal, frame.origin);
    }
    sum.bins_per_unit =
        count / (bins.is_logarithmic ? std::log(bins.high / bins.low) : bins.high - bins.low);
    if (column_ != "number_density") {
      if (column_ != "rotation") measured.columns["value"] = values_of(frame);
      const ValueSummary values = summarise(workspace, measured, chosen, "value");
      const double largest = std::max({-double{values.low}, double{values.high}, 1e-100});
      if (std::isinf(largest)) fail("The column {} has values that are not finite.", column_);
      sum.values = workspace.on_device(measured.column("value")->values);
      sum.scale = 0x1p61 / largest / static_cast<double>(chosen.size() + 1);
    }
    sum.sums = workspace.zeros(sums_, size_t{2} * SumInBins::copies * count);
    workspace.run(chosen.size(), sum);
    write_table(frame, chosen.size(), bins, sum, measured);
  }

  void write_table(Frame& frame, size_t chosen, const Bins& bins, const SumInBins& sum,
                   const Frame& measured) {
    const std::vector<int64_t> sums = sums_.download();
    std::vector<double> particles(sum.bin_count);
    std::vector<double> values(sum.bin_count);
    for (size_t k = 0; k < sums.size() / 2; ++k) {
      particles[k % sum.bin_count] += static_cast<double>(sums[2 * k]);
      values[k % sum.bin_count] += sum.values != nullptr
                                       ? static_cast<double>(sums[2 * k + 1]) / sum.scale
                                       : static_cast<double>(sums[2 * k]);
    }
    std::vector<double> places;
    for (uint32_t k = 0; k < sum.bin_count; ++k) {
      const auto at = [&](double part) { return bins.at((k + part) / sum.bin_count); };
      places.push_back(at(0.5));
      values[k] /= is_a_density(column_) ? space_below(frame, at(1)) - space_below(frame, at(0))
                                         : particles[k];
    }
    frame.scalars["outside"] =
        static_cast<double>(chosen) - std::accumulate(particles.begin(), particles.end(), 0.0);
    DataTable& table = frame.tables["profile"] = {.chart = {DataTable::Chart::Shape::line}};
    table.chart.is_logarithmic = {bins.is_logarithmic,
                                  bins.is_logarithmic && is_a_density(column_)};
    table.add(settings.word("along"), std::move(places), Dimension::length);
    table.add(column_, std::move(values),
              !is_a_density(column_)      ? measured.column("value")->dimension
              : is_flat_                  ? Dimension::none
              : column_ == "mass_density" ? Dimension::mass_density
                                          : Dimension::number_density);
    table.add("particles", std::move(particles));
  }

  NumberColumn values_of(const Frame& frame) const {
    const std::string name = column_ == "mass_density" ? "mass" : column_;
    if (const NumberColumn* column = frame.column(name); column != nullptr && column->width == 1)
      return *column;
    const std::vector<double> values = molecule::find_numbers(frame, name);
    return number_column({values.begin(), values.end()});
  }

  /// Slabs lie along the two other edges of a cell, unless that turns with a fit.
  dvec3 normal_of(const Frame& frame) const {
    const glm::dmat3 edges =
        frame.cell && input.alignment() == nullptr ? frame.cell->edges : glm::dmat3(1);
    return glm::normalize(glm::transpose(glm::inverse(edges))[axis_]);
  }

  /// The volume of all that lies below a place along the profile. In a plane it is an area.
  double space_below(const Frame& frame, double place) const {
    if (axis_ == radial) return std::numbers::pi * place * place * (is_flat_ ? 1 : 4 * place / 3);
    glm::dmat3 edges(extent_.x, 0, 0, 0, extent_.y, 0, 0, 0, extent_.z);
    if (frame.cell) edges = frame.cell->edges;
    if (is_flat_) edges[2] = {0, 0, 1};
    return place * glm::length(glm::cross(edges[(axis_ + 1) % 3], edges[(axis_ + 2) % 3]));
  }

  /// Gives `measured` the column `radius`, and for the rotation `value`.
  void measure_radii(const Frame& frame, const Array<uint32_t>& chosen, Frame& measured) {
    const bool rotates = column_ == "rotation";
    const NumberColumn* velocities = frame.column("velo");
    if (rotates && (velocities == nullptr || velocities->width != 3))
      fail("The rotation needs velocities, and this input has none.");
    const Cell cell = Cell::or_open(frame.cell);
    ProfileView view{
        workspace.on_device(frame.positions),
        workspace.on_device(chosen),
        workspace.on_device(frame.column("mass")->values),
        rotates ? reinterpret_cast<const vec3*>(workspace.on_device(velocities->values)) : nullptr,
        cell.edges,
        cell.to_periodic_fractions()};
    const auto moments_within = [&](double radius) {
      return workspace.run(chosen.size(), SumMoments{view, static_cast<float>(radius * radius)});
    };
    MassMoments moments = moments_within(HUGE_VAL);
    if (cell.any_periodic()) {
      view.centre = cell.edges * glm::atan(moments.sines, moments.cosines) / (2 * std::numbers::pi);
      moments = moments_within(HUGE_VAL);
    }
    // A galaxy's centre is that of its densest tenth, which spheres that shrink find.
    const double core = moments.mass / 10;
    for (int round = 0; round < 40 && input.source().units().matter == pipeline::Matter::bodies;
         ++round) {
      const dvec3 mean = moments.offsets / moments.mass;
      const vec3 before = std::exchange(view.centre, view.centre + vec3(mean));
      const MassMoments inner =
          moments_within(std::sqrt(moments.squares / moments.mass - glm::dot(mean, mean)) * 1.1);
      if (!(inner.mass > core)) {
        view.centre = before;
        break;
      }
      moments = inner;
    }
    const dvec3 mean = moments.offsets / moments.mass;
    const dvec3 spin = moments.angular_momentum - glm::cross(mean, moments.momentum);
    view.centre += mean;
    NewColumn radii(workspace, frame, chosen);
    NewColumn speeds(workspace, frame, chosen);
    workspace.run(
        chosen.size(),
        FindRadii{view, rotates && glm::length(spin) > 0 ? glm::normalize(spin) : dvec3(0),
                  moments.momentum / moments.mass, radii.rows(),
                  rotates ? speeds.rows() : nullptr});
    measured.columns["radius"] = radii.measures();
    measured.columns["value"] = speeds.measures();
  }

  /// Bins that do not follow a cell are fixed by the source's first frame.
  Bins bins_of_first_frame(const FramePointer& first) {
    const Array<uint32_t> all(indices_below(first->count()));
    if (all.empty()) fail("The first frame has no particles.");
    const neighbours::BoundingBox box = workspace.bounds(*first, all);
    extent_ = box.high - box.low;
    is_flat_ = is_planar(box);
    if (axis_ != radial) {
      Range range{HUGE_VAL, -HUGE_VAL};
      const dvec3 normal = normal_of(*first);
      const auto take = [&](dvec3 place) {
        range = {std::min(range.low, glm::dot(normal, place)),
                 std::max(range.high, glm::dot(normal, place))};
      };
      for (const vec3 position : first->positions.host()) take(first->origin + dvec3(position));
      const double margin = range.high > range.low ? 0.05 * (range.high - range.low) : 0.5;
      return {range.low - margin, range.high + margin};
    }
    if (first->is_periodic()) {
      const vec3 per_length = neighbours::NeighbourSearch(0, first->cell).cells_per_length;
      return {0, 0.5 / std::max({per_length.x, per_length.y, is_flat_ ? 0 : per_length.z})};
    }
    Chooser own(settings, workspace.backend());
    const Array<uint32_t> chosen = own.choose(first).size() > 1 ? own.choose(first) : all;
    Frame measured{.topology = first->topology};
    measure_radii(*first, chosen, measured);
    std::vector<float> radii = take_rows(measured.column("radius")->values.host(), chosen.host());
    const auto quantile = [&](double share) -> double {
      const auto place = radii.begin() + std::lround(share * static_cast<double>(radii.size() - 1));
      std::ranges::nth_element(radii, place);
      return *place;
    };
    if (const double low = quantile(0.002);
        input.source().units().matter == pipeline::Matter::bodies && low > 0)
      return {low, std::max(quantile(0.998), 2 * low), true};
    return {0, quantile(1) > 0 ? 1.1 * quantile(1) : 1};
  }

  static constexpr int radial = 3;

  std::string column_ = settings.word("column");
  int axis_ = static_cast<int>(std::string_view("xyzr").find(settings.word("along")));
  std::optional<Bins> first_bins_;
  dvec3 extent_{0};  ///< This and the next are of the first frame's particles.
  bool is_flat_ = false;
  Buffer<int64_t> sums_{workspace.device()};
};

}  // namespace

const pipeline::ModifierKind& profile_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"outside", "Outside the bins", Dimension::none, false}}};
  static const Parameters own{
      declare::choice("along", "z", {"x", "y", "z", "r"},
                      "The direction of the profile: slabs along x, y or z, or with r, shells "
                      "about the centre of the selected particles."),
      declare::choice(
          "column", "mass_density", {"mass_density", "number_density", "rotation"},
          "The quantity in each bin: the mass density, the number density, the rotation curve (the "
          "mean speed about the axis of angular momentum), or the mean of any column.",
          {.control = Control::attribute}),
      declare::integer("bins", 100, {1, 100'000}, {10, 300}, "The number of bins of the profile.")};
  static const pipeline::ModifierKind kind{
      "profile",
      "Profile",
      "Computes the profile of a density, or of the mean of a column, along an axis or by radius.",
      analysis_parameters(
          own + over_frames_parameters(false,
                                       "Average the profile over many frames, instead of showing "
                                       "that of the current frame."),
          plottables),
      make_analysis<ProfileModifier>,
      plottables,
      [](const pipeline::SumStart& start) -> std::unique_ptr<pipeline::FrameSum> {
        return std::make_unique<TableMean>(start, "profile",
                                           !is_a_density(start.settings.word("column")));
      },
      {},
      "csv"};
  return kind;
}

void provide_cpu_profile(Backend& backend) {
  provide_profile<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
