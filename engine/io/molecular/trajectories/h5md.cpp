// H5MD: the first group of particles that has positions.
#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"
#include "io/stream/hdf5.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

using HighFive::DataSet;
using HighFive::Group;

/// Values that are the same in all frames, or a series of them.
struct Quantity {
  DataSet data;
  std::vector<size_t> shape;  ///< of one frame
  size_t frames = 0;          ///< 0 if it is not a series

  size_t size() const { return data.getElementCount() / std::max<size_t>(frames, 1); }

  std::vector<double> read(size_t frame) const {
    std::vector<double> values(size());
    if (frames == 0) data.read_raw(values.data());
    if (frames == 0 || values.empty()) return values;
    std::vector<size_t> start(shape.size() + 1);
    std::vector<size_t> counts = data.getDimensions();
    start[0] = frame;
    counts[0] = 1;
    data.select(start, counts).read_raw(values.data());
    return values;
  }
};

struct LockedGroup : std::optional<Group> {
  ~LockedGroup() {
    const std::scoped_lock lock(hdf5_mutex());
    reset();
  }
};

class H5md final : public Trajectory {
 public:
  explicit H5md(const Opening& opening) : Trajectory(opening) {
    with_hdf5(name(), unreadable_hdf5, [&] {
      const HighFive::File whole(name());
      if (!whole.exist("particles"))
        fail("{}: it has no group 'particles', so it is not H5MD.", name());
      const Group all = whole.getGroup("particles");
      for (const std::string& each : all.listObjectNames()) {
        if (!group_ && all.getGroup(each).exist("position")) group_.emplace(all.getGroup(each));
      }
      const auto positions = group_ ? find("position") : std::nullopt;
      if (!positions || positions->shape.size() != 2 || positions->shape[1] < 2 ||
          positions->shape[1] > 3)
        fail("{}: none of its particles have positions in two or three dimensions.", name());
      atoms_ = positions->shape[0];
      axes_ = positions->shape[1];
      stated_frames_ = std::max<size_t>(positions->frames, 1);
      // Compression can shrink positions, but not to under a byte for each.
      if (atoms_ == 0 || atoms_ > max_particles || stated_frames_ > file().size() / atoms_)
        fail("{}: it states {} frames of {} particles, which a file of this size cannot hold.",
             name(), stated_frames_, atoms_);
    });
  }

 private:
  std::optional<Quantity> find(const std::string& key) const {
    if (!group_->exist(key.substr(0, key.find('/'))) || !group_->exist(key)) return std::nullopt;
    const bool is_series = group_->getObjectType(key) == HighFive::ObjectType::Group;
    Quantity found{group_->getDataSet(is_series ? key + "/value" : key)};
    found.shape = found.data.getDimensions();
    if (!is_series) return found;
    if (found.shape.empty() || found.shape[0] == 0) return std::nullopt;
    found.frames = found.shape[0];
    found.shape.erase(found.shape.begin());
    return found;
  }

  /// What brings its values to the program's units. Without a unit, numbers stay as they are.
  double scale_of(const DataSet& data, std::optional<Measurand> measurand) const {
    if (!measurand || !data.hasAttribute("unit")) return 1;
    const auto stated = data.getAttribute("unit").read<std::string>();
    const auto factor = conversion_factor(stated, *measurand);
    if (!factor)
      fail("{}: the unit {} of {} is not known.", name(), excerpt(stated), data.getPath());
    return *factor;
  }

  /// The row of a series that goes with a frame. It may have been saved at other steps.
  std::optional<size_t> row_of(const std::string& key, const Quantity& series, size_t index) const {
    if (series.frames == 0 || key == "position") return index;
    const auto wanted = moment("position/step", index);
    const auto step_at = [&](size_t row) { return moment(key + "/step", row); };
    if (!wanted || !step_at(0))
      return series.frames == stated_frames_ ? std::optional(index) : std::nullopt;
    if (index < series.frames && step_at(index) == wanted) return index;
    const auto rows = std::views::iota(size_t{0}, series.frames);
    const auto row = std::ranges::lower_bound(rows, wanted, {}, step_at);
    return row != rows.end() && step_at(*row) == wanted ? std::optional(*row) : std::nullopt;
  }

  /// A quantity's values in a frame, or none unless it has exactly `count` there.
  std::vector<double> values(const std::string& key, size_t index, size_t count,
                             std::optional<Measurand> measurand = std::nullopt) const {
    const auto found = find(key);
    const auto row = found && found->size() == count ? row_of(key, *found, index) : std::nullopt;
    if (!row) return {};
    std::vector<double> result = found->read(*row);
    const double scale = scale_of(found->data, measurand);
    for (double& each : result) each *= scale;
    return result;
  }

  /// As values(), with three numbers for each particle, also in two dimensions.
  std::vector<double> vectors(const std::string& key, size_t index,
                              std::optional<Measurand> measurand) const {
    const std::vector<double> stored = values(key, index, atoms_ * axes_, measurand);
    std::vector<double> result(stored.empty() ? 0 : 3 * atoms_);
    for (size_t i = 0; i < stored.size(); ++i) result[i / axes_ * 3 + i % axes_] = stored[i];
    return result;
  }

  /// A step or a time: one for each frame, or else an interval with an offset.
  std::optional<double> moment(const std::string& path, size_t index) const {
    if (group_->getObjectType(path.substr(0, path.rfind('/'))) != HighFive::ObjectType::Group ||
        !group_->exist(path))
      return std::nullopt;
    const DataSet data = group_->getDataSet(path);
    const double scale = path.ends_with("time") ? scale_of(data, Measurand::time) : 1;
    const std::vector<size_t> shape = data.getDimensions();
    if (shape.size() == 1 && index < shape[0])
      return Quantity{data, {}, shape[0]}.read(index)[0] * scale;
    if (!shape.empty()) return std::nullopt;
    const std::vector<double> offset = read_attribute(data, "offset");
    return ((offset.empty() ? 0 : offset[0]) +
            static_cast<double>(index) * Quantity{data}.read(0).at(0)) *
           scale;
  }

  /// The name of each particle's species, where those are an enumeration.
  void add_species_names(const std::vector<double>& species, StructureModel& model) const {
    if (species.empty()) return;
    const HighFive::DataType type = find("species")->data.getDataType();
    if (type.getClass() != HighFive::DataTypeClass::Enum || type.getSize() > sizeof(double)) return;
    std::map<double, std::string> names;
    for (int member = 0; member < H5Tget_nmembers(type.getId()); ++member) {
      double value = 0;
      H5Tget_member_value(type.getId(), member, &value);
      H5Tconvert(type.getId(), H5T_NATIVE_DOUBLE, 1, &value, nullptr, H5P_DEFAULT);
      const std::unique_ptr<char, herr_t (*)(void*)> label(H5Tget_member_name(type.getId(), member),
                                                           H5free_memory);
      if (label) names[value] = label.get();
    }
    for (const double each : species) model.atoms.texts["name"].push_back(names[each]);
  }

  std::optional<Cell> read_box(size_t index) const {
    const std::vector<double> sides = values("box/edges", index, axes_, Measurand::length);
    const std::vector<double> rows = values("box/edges", index, axes_ * axes_, Measurand::length);
    if (sides.empty() && rows.empty()) return std::nullopt;
    glm::dmat3 edges(1);
    for (size_t i = 0; i < sides.size(); ++i) edges[i][i] = sides[i];
    for (size_t i = 0; i < rows.size(); ++i) edges[i / axes_][i % axes_] = rows[i];
    std::optional<Cell> cell = Cell::from_edges(edges);
    const Group box = group_->getGroup("box");
    std::vector<std::string> boundaries;
    if (box.hasAttribute("boundary") &&
        box.getAttribute("boundary").getSpace().getElementCount() == axes_)
      box.getAttribute("boundary").read(boundaries);
    for (size_t axis = 0; cell && axis < 3; ++axis)
      cell->periodic[axis] = cell->periodic[axis] && axis < axes_ &&
                             (boundaries.empty() || boundaries[axis].starts_with("periodic"));
    return cell;
  }

  Frame decode(Place /*place*/, size_t index) const override {
    StructureModel model;
    std::vector<int64_t> ids;
    with_hdf5(name(), unreadable_hdf5, [&] {
      const std::vector<double> positions = vectors("position", index, Measurand::length);
      model.set_positions({reinterpret_cast<const dvec3*>(positions.data()), positions.size() / 3});
      model.frame.step = std::llround(moment("position/step", index).value_or(0));
      model.frame.time = moment("position/time", index);
      model.frame.cell = read_box(index);
      const auto add = [&](const char* column, const std::vector<double>& found) {
        if (!found.empty())
          model.frame.columns[column] = exact_column(found, found.size() / atoms_);
      };
      add("velo", vectors("velocity", index, Measurand::velocity));
      add("forces", vectors("force", index, Measurand::force));
      add("mass", values("mass", index, atoms_, Measurand::mass));
      add("charge", values("charge", index, atoms_, Measurand::charge));
      const std::vector<double> species = values("species", index, atoms_);
      add("type", species);
      add_species_names(species, model);
      model.set_image_flags(vectors("image", index, std::nullopt));
      for (const double id : values("id", index, atoms_)) ids.push_back(std::llround(id));
    });
    if (!ids.empty()) {
      // Negative ids fill the places of particles that a frame does not have.
      std::vector<uint32_t> rows;
      for (uint32_t row = 0; row < ids.size(); ++row) {
        if (ids[row] >= 0) rows.push_back(row);
      }
      std::ranges::stable_sort(rows, {}, [&](uint32_t row) { return ids[row]; });
      model.frame.ids = Array(std::move(ids));
      model = rows_of(model, rows);
    }
    model.identify_particles();
    return namer_.named(std::move(model));
  }

  LockedGroup group_;
  size_t atoms_ = 0;
  size_t axes_ = 3;

  AtomNamer namer_;
};

}  // namespace

bool is_h5md(const std::string& path) {
  return hdf5_has(path, "h5md");
}

std::unique_ptr<Trajectory> open_h5md(const Opening& opening) {
  return std::make_unique<H5md>(opening);
}

}  // namespace corpuscle::io
