#include <cmath>

#include "base/strings.hpp"
#include "data/rows.hpp"
#include "data/states/density_estimator.hpp"
#include "io/nbody/body_files.hpp"
#include "molecule/attributes.hpp"
#include "pipeline/sources/file_source.hpp"
#include "pipeline/sources/frame_cache.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::pipeline {
namespace {

void reorder(Bodies& bodies, std::span<const uint32_t> rows) {
  const auto take = [&]<class T>(std::vector<T>& values, size_t width) {
    values = take_rows<T>(values, rows, width);
  };
  take(bodies.positions, 1);
  take(bodies.velocities, 1);
  take(bodies.masses, 1);
  take(bodies.ids, 1);
  take(bodies.components, 1);
  take(bodies.fields, 1);
  take(bodies.internal_energies, 1);
  take(bodies.smoothing_lengths, 1);
  bodies.texts = take_rows(bodies.texts, rows);
  for (auto& [name, column] : bodies.columns) {
    column.values.resize(rows.size() * column.width, NAN);
    take(column.values, column.width);
  }
}

/// Some names have a meaning of their own, and layers take some columns for lengths.
bool is_usable(std::string_view name, const Bodies::Column& column) {
  if (is_one_of(name,
                "x y z pos id index serial resid residue fragment species mass component name "
                "element resname chain segname altloc insertion"))
    return false;
  if (!is_one_of(name, "radius smoothing type")) return true;
  return column.width == 1 && std::ranges::all_of(column.values, [](double value) {
           return value >= 0 && value < 1e30;
         });
}

class SnapshotSource final : public Source {
 public:
  SnapshotSource(const Settings& settings, Backend& backend, const Warn& warn, Progress& progress)
      : paths_(settings.words("files")),
        formats_(settings.words("formats")),
        densities_(backend.make<DensityEstimator>()),
        keeps_digits_(settings.toggle("every_digit")),
        cache_([this](size_t index) { return read(index); }, settings.integer("cache") << 20) {
    formats_.resize(paths_.size(), "auto");
    table_frames_ =
        io::read_shown_bodies(paths_[0], formats_[0], paths_.size() == 1, warn, progress);
    count_ = std::max(paths_.size(), table_frames_.size());
    Bodies first = std::move(table_frames_[0]);
    size_ = first.half_mass_radius();
    if (first.box) periodic_ = first.box->periodic;
    first_ = std::make_shared<const Frame>(to_frame(first));
    components_ = std::move(first.components);
    texts_ = std::move(first.texts);
    units_ = body_units(size_);
    if (is_table_of_cells(*first_)) units_.matter = Matter::cells;
    if (molecule::has_elements(*first_->topology)) units_ = {};
  }

  size_t frame_count() const override { return count_; }
  size_t count_frames(size_t /*wanted*/, const Progress& /*progress*/) override { return count_; }
  FramePointer frame(size_t index, const Cursor& cursor) override {
    return index == 0 ? first_ : cache_.get(index, cursor, count_);
  }

 private:
  Frame read(size_t index) {
    if (index == 0) return *first_;
    Bodies bodies = paths_.size() == 1
                        ? table_frames_[index]
                        : std::move(io::read_shown_bodies(paths_[index], formats_[index], false,
                                                          ignore_warning, Progress())[0]);
    // Codes write their particles in any order, so each takes the row that its id has in the first
    // frame.
    if (const auto rows = rows_in_order_of(bodies.ids, first_->ids.host()); !rows.empty())
      reorder(bodies, rows);
    return to_frame(bodies);
  }

  NumberColumn column_of(std::vector<double> values, size_t width) const {
    return keeps_digits_ ? exact_column(std::move(values), width)
                         : number_column({values.begin(), values.end()}, width);
  }

  Frame to_frame(Bodies& bodies) {
    const size_t count = bodies.size();
    Frame frame{.time = bodies.time, .ids = Array(bodies.ids)};
    if (bodies.box) frame.cell = {bodies.box->edges, periodic_, bodies.box->corner};
    if (bodies.gravitational_constant) frame.scalars["g"] = *bodies.gravitational_constant;
    densities_->estimate(bodies, frame);
    std::vector<vec3> positions(count);
    std::vector<float> potentials(bodies.fields.size());
    for (size_t i = 0; i < count; ++i) positions[i] = bodies.positions[i] - frame.origin;
    for (size_t i = 0; i < potentials.size(); ++i) potentials[i] = bodies.fields[i].w;
    frame.positions = Array(std::move(positions));
    if (keeps_digits_) frame.exact_positions = Array(bodies.positions);
    frame.topology = bodies.components == components_ && bodies.texts == texts_
                         ? first_->topology
                         : body_topology(bodies, size_, &frame);
    for (auto& [name, column] : bodies.columns) {
      column.values.resize(count * column.width, NAN);
      if (is_usable(name, column))
        frame.columns[name] = column_of(std::move(column.values), column.width);
    }
    const auto* velocities = reinterpret_cast<const double*>(bodies.velocities.data());
    frame.columns["velo"] = bodies.has_velocities
                                ? column_of({velocities, velocities + 3 * count}, 3)
                                : number_column(std::vector<float>(3 * count), 3);
    if (bodies.has_masses) frame.columns["mass"] = column_of(bodies.masses, 1);
    if (!bodies.internal_energies.empty())
      frame.columns["internal_energy"] = column_of(std::move(bodies.internal_energies), 1);
    if (!bodies.smoothing_lengths.empty()) {
      frame.columns["smoothing_length"] = column_of(std::move(bodies.smoothing_lengths), 1);
      frame.columns["smoothing_length"].dimension = Dimension::length;
    }
    if (!potentials.empty()) frame.columns["potential"] = number_column(std::move(potentials));
    return frame;
  }

  std::vector<std::string> paths_;
  std::vector<std::string> formats_;
  std::unique_ptr<DensityEstimator> densities_;
  bool keeps_digits_;
  size_t count_ = 1;
  std::vector<Bodies> table_frames_;  ///< of a single table; the first has become `first_`
  double size_ = 1;
  /// The axes that repeat in the first frame, and so in all, even once the bodies have clumped.
  glm::bvec3 periodic_{false};
  /// Of the first frame, whose topology is shared by the frames that have the same.
  std::vector<Component> components_;
  TextColumns texts_;
  FrameCache cache_;  // last, since its threads use the members above
};

}  // namespace

std::shared_ptr<Source> open_snapshots(const Settings& settings, Backend& backend, const Warn& warn,
                                       Progress& progress) {
  return std::make_shared<SnapshotSource>(settings, backend, warn, progress);
}

}  // namespace corpuscle::pipeline
