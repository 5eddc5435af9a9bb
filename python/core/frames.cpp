// Frames that Python makes from arrays, and the sources that hold them.
#include "core/frames.hpp"

#include <nanobind/stl/unique_ptr.h>

#include "base/strings.hpp"
#include "core/calls.hpp"
#include "data/bounds.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::python {
namespace {

using Integers = nb::ndarray<const int64_t, nb::c_contig, nb::device::cpu>;
using Columns = std::map<std::string, Numbers>;
/// The edges as rows, and whether each repeats.
using GivenCell = std::pair<std::array<double, 9>, std::array<bool, 3>>;

/// The topology of particles that have only positions. The latest is kept, since a user's loop asks
/// for the same one again and again.
std::shared_ptr<const Topology> bare_topology(size_t count) {
  static std::mutex mutex;
  static auto* const latest = new std::shared_ptr<const Topology>();
  const std::scoped_lock lock(mutex);
  if (!*latest || (*latest)->count != count)
    *latest =
        molecule::make_topology({.count = count,
                                 .numbers = {{"mass", number_column(std::vector(count, 1.0F))}},
                                 .guesses_elements = false});
  return *latest;
}

Cell cell_of(const GivenCell& given) {
  const auto& [numbers, periodic] = given;
  const auto edges = std::make_from_tuple<glm::dmat3>(numbers);
  // To a file, a cell of 1 by 1 by 1 means that there is none. Here it means itself.
  const double scale = std::abs(glm::length(edges[0]) - 1) < 0.1 ? 2 : 1;
  std::optional<Cell> cell = Cell::from_edges(scale * edges);
  if (!cell || !std::isnormal(static_cast<float>(glm::determinant(cell->edges))))
    fail("The edges of the cell must be finite, and must enclose a volume.");
  cell->edges /= scale;
  for (int axis = 0; axis < 3; ++axis)
    cell->periodic[axis] = cell->periodic[axis] && periodic[axis];
  return *cell;
}

NumberColumn column_of(const std::string& name, const Numbers& numbers, size_t count, bool is_exact,
                       Backend& backend) {
  constexpr size_t widest = 64;
  const std::string title = name == "radius" ? "radii" : text("The column {}", excerpt(name));
  const GivenArray given(numbers, title, count, backend);
  if (given.rows() != count)
    fail("{} has {} rows, and there are {} positions.", title, given.rows(), count);
  const bool is_size = is_one_of(name, "radius mass");
  if (given.width() == 0 || given.width() > (is_size ? 1 : widest))
    fail("{} has {} numbers in each row, and may have {}.", title, given.width(),
         is_size ? "one" : text("from 1 to {}", widest));
  const auto [found, values] =
      is_size ? given.survey_and_copy<float>()
              : std::pair(arrays::Survey(), given.copy<float, float>({given.width()}));
  if (found.low.x < 0) fail("{} has a negative value.", title);
  NumberColumn column{values, given.width()};
  if (is_exact) column.exact = given.copy<double, double>({given.width()});
  return column;
}

struct FrameParts {
  nb::ndarray<nb::ro> positions;
  std::optional<GivenCell> cell;
  Columns columns;
  std::optional<double> time;
  bool is_exact;  ///< Whether it keeps every digit, for a file.
};

/// Whatever `parts` lacks is taken from `like`, or only the cell if their counts differ.
HeldFrame make_frame(Backend& backend, const FrameParts& parts, const HeldFrame* like) {
  const GivenArray positions(parts.positions, "positions", 0, backend);
  const size_t count = positions.rows();
  auto [found, copied] = positions.survey_and_copy<vec3>();
  const Frame* earlier = like != nullptr ? like->frame.get() : nullptr;
  const bool is_alike = earlier != nullptr && earlier->count() == count;
  Frame frame{.topology = is_alike ? earlier->topology : bare_topology(count), .time = parts.time};
  if (earlier != nullptr) frame.cell = earlier->cell;
  if (parts.cell) frame.cell = cell_of(*parts.cell);
  // Far from zero, floats keep their digits only if they are measured from nearby.
  constexpr double far = 16;
  const dvec3 middle = (found.low + found.high) / 2.0;
  if (count > 0 && positions.is_double() &&
      glm::length(middle) > far * glm::distance(found.low, found.high)) {
    frame.origin = middle;
    copied = positions.copy<vec3, float>({.width = 3, .shift = -middle});
  }
  frame.positions = copied;
  if (parts.is_exact) frame.exact_positions = positions.copy<dvec3, double>({.width = 3});
  if (is_alike) frame.columns = earlier->columns;
  for (const auto& [name, numbers] : parts.columns)
    frame.columns[name] = column_of(name, numbers, count, parts.is_exact, backend);
  return {std::make_shared<const Frame>(std::move(frame)),
          {&backend, !positions.is_on_host(), positions.is_double()}};
}

/// Without `bonds_are_whole`, more are found by distance in the frame.
HeldFrame with_atoms(const HeldFrame& held,
                     const std::map<std::string, std::vector<std::string>>& texts,
                     const Columns& numbers, const Integers& resids, const Integers& residue_starts,
                     const Integers& bonds, bool bonds_are_whole) {
  auto frame = std::make_shared<Frame>(*held.frame);
  const size_t count = frame->count();
  const auto place = [&](int64_t index) {
    if (index < 0 || std::cmp_greater_equal(index, count))
      fail("There is no atom {}. There are {}, counted from 0.", index, count);
    return static_cast<uint32_t>(index);
  };
  molecule::AtomTable table{
      .count = count,
      .resid = {resids.data(), resids.data() + resids.size()},
      .residue_starts = mapped(std::span(residue_starts.data(), residue_starts.size()), place)};
  for (const auto& [name, labels] : texts) {
    if (labels.size() != count)
      fail("There are {} of {}, and {} positions. Give one value for each position.", labels.size(),
           name, count);
    for (const std::string& label : labels) table.texts[name].push_back(label);
  }
  for (const auto& [name, values] : numbers)
    table.numbers[name] = column_of(name, values, count, false, *held.destination.backend);
  for (size_t k = 0; k + 1 < bonds.size(); k += 2) {
    const uint32_t a = place(bonds.data()[k]);
    const uint32_t b = place(bonds.data()[k + 1]);
    if (a != b) table.bonds.push_back({std::min(a, b), std::max(a, b)});
  }
  frame->topology =
      molecule::make_topology(std::move(table), bonds_are_whole ? nullptr : frame.get());
  return {frame, held.destination};
}

/// About the radius at which these particles would touch their neighbours in their box.
double touching_radius(const Frame& frame) {
  if (frame.count() < 2) return 1;
  const Bounds bounds = Bounds::of(frame.positions.host());
  const dvec3 sides = bounds.high - bounds.low;
  double extent = 1;
  int dimensions = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (sides[axis] <= 1e-3 * glm::length(sides)) continue;
    extent *= sides[axis];
    ++dimensions;
  }
  return dimensions == 0
             ? 1
             : 0.4 * std::pow(extent / static_cast<double>(frame.count()), 1.0 / dimensions);
}

/// With `is_shown`, the defaults of lengths follow the particles' sizes, as they do for a file.
pipeline::Units units_for(const Frame& frame, bool is_shown) {
  return is_shown && frame.count() > 0
             ? pipeline::units_of(frame, !molecule::has_elements(*frame.topology))
             : pipeline::Units();
}

std::unique_ptr<HeldSource> frames_on_demand(const HeldFrame& first, const std::string& title,
                                             bool is_shown, size_t count, nb::callable read) {
  const std::shared_ptr<nb::object> reader = shared_object(std::move(read));
  const auto read_frame = [reader](size_t index) {
    FramePointer frame;
    with_python([&] { frame = nb::cast<HeldFrame>((*reader)(index)).frame; });
    return *frame;
  };
  return watched("Opening", [&](Progress&) {
    return std::make_unique<HeldSource>(
        std::make_shared<pipeline::FramesOnDemand>(*first.frame, units_for(*first.frame, is_shown),
                                                   count, read_frame),
        title);
  });
}

nb::object column_to_python(const HeldFrame& held, const std::string& name) {
  const NumberColumn* column = held.frame->column(name);
  if (column == nullptr) throw nb::key_error(name.c_str());
  const bool is_device = held.destination.is_device;
  return make_result([&] {
    Backend& backend = is_device ? *held.destination.backend : backend_named("cpu");
    return column->visit([&]<class T>(const Array<T>& array) {
      const std::span<const T> values = array.on(backend.device());
      if constexpr (std::is_integral_v<T>) {
        return Result(values, column->width, backend, is_device);
      } else {
        return Result(
            HeldArray::of(values.data(), values.size() / column->width, column->width, backend),
            is_device);
      }
    });
  });
}

nb::object positions_to_python(const HeldFrame& held) {
  const bool is_device = held.destination.is_device;
  return make_result([&] {
    Backend& backend = is_device ? *held.destination.backend : backend_named("cpu");
    const std::span<const vec3> positions = held.frame->positions.on(backend.device());
    HeldArray array = HeldArray::of(reinterpret_cast<const float*>(positions.data()),
                                    positions.size(), 3, backend);
    array.conversion.shift = held.frame->origin;
    array.as_doubles = held.destination.takes_doubles;
    return Result(array, is_device);
  });
}

/// For each table, its columns by name, each with any labels that its values stand for.
nb::dict tables_to_python(const HeldFrame& held) {
  nb::dict tables;
  for (const auto& [name, table] : held.frame->tables) {
    nb::dict columns;
    for (const DataTable::Column& column : table.columns) {
      std::span<const double> values;
      run_briefly([&] { values = column.values.host(); });
      nb::list labels;
      for (size_t k = 0; column.labels && k < column.labels->size(); ++k)
        labels.append(to_python((*column.labels)[k]));
      columns[to_python(column.name)] = nb::make_tuple(to_numpy(values), labels);
    }
    tables[to_python(name)] = columns;
  }
  return tables;
}

nb::object rows_to_python(const glm::dmat3& edges) {
  return to_numpy({&edges[0].x, 9}, 3);
}

void bind_frame_class(nb::module_& module) {
  nb::class_<HeldFrame>(module, "Frame")
      .def_prop_ro("count", [](const HeldFrame& held) { return held.frame->count(); })
      .def_prop_ro("time", [](const HeldFrame& held) { return held.frame->time; })
      .def_prop_ro("scalars", [](const HeldFrame& held) { return held.frame->scalars; })
      .def("positions", positions_to_python)
      .def("column", column_to_python)
      .def("tables", tables_to_python)
      .def("column_names",
           [](const HeldFrame& held) {
             nb::list names;
             for (const auto& [name, column] : held.frame->columns) names.append(to_python(name));
             for (const auto& [name, column] : held.frame->topology->numbers) {
               if (!held.frame->columns.contains(name)) names.append(to_python(name));
             }
             return names;
           })
      .def("cell",
           [](const HeldFrame& held) {
             return held.frame->cell ? rows_to_python(held.frame->cell->edges) : nb::none();
           })
      .def("grid",
           [](const HeldFrame& held) -> nb::object {
             const std::optional<Grid>& grid = held.frame->grid;
             return grid ? nb::make_tuple(to_python(grid->values, grid->lattice, held.destination),
                                          to_python(grid->lattice))
                         : nb::none();
           })
      .def("touching_radius",
           [](const HeldFrame& held) {
             return watched("Opening", [&](Progress&) { return touching_radius(*held.frame); });
           })
      .def("with_atoms",
           [](const HeldFrame& held, const std::map<std::string, std::vector<std::string>>& texts,
              const Columns& numbers, const Integers& resids, const Integers& residue_starts,
              const Integers& bonds, bool bonds_are_whole) {
             HeldFrame made;
             run_briefly([&] {
               made =
                   with_atoms(held, texts, numbers, resids, residue_starts, bonds, bonds_are_whole);
             });
             return made;
           });
}

}  // namespace

HeldSource::HeldSource(std::shared_ptr<pipeline::Source> given, const std::string& title)
    : source(std::move(given)), name(pipeline::offer_source(source, title)) {}

HeldSource::~HeldSource() {
  dispose(std::move(source));
}

nb::object to_python(const Array<float>& values, const Lattice& lattice,
                     const Destination& destination) {
  return make_result([&] {
    // The engine stores x fastest, and arrays are indexed by x first.
    const std::span<const float> stored = values.host();
    const ivec3 counts = lattice.counts;
    const std::vector<float> turned = mapped(indices_below(stored.size()), [&](int i) {
      return stored[lattice.index(
          {i / counts.z / counts.y, i / counts.z % counts.y, i % counts.z})];
    });
    Backend& backend = destination.is_device ? *destination.backend : backend_named("cpu");
    const Array<float> placed(turned);
    HeldArray array = HeldArray::of(placed.on(backend.device()).data(), turned.size(), 1, backend);
    array.shape.assign(&counts.x, &counts.x + 3);
    return Result(array, destination.is_device);
  });
}

nb::tuple to_python(const Lattice& lattice) {
  return nb::make_tuple(to_numpy({&lattice.origin.x, 3}), rows_to_python(lattice.steps));
}

void bind_frames(nb::module_& module) {
  bind_frame_class(module);
  module.def(
      "make_frame",
      [](const std::string& backend, const nb::ndarray<nb::ro>& positions,
         const std::optional<GivenCell>& cell, const Columns& columns, std::optional<double> time,
         bool is_exact, const HeldFrame* like) {
        const FrameParts parts{positions, cell, columns, time, is_exact};
        HeldFrame made;
        run_briefly([&] { made = make_frame(backend_named(backend), parts, like); });
        return made;
      },
      nb::arg("backend"), nb::arg("positions"), nb::arg("cell").none(), nb::arg("columns"),
      nb::arg("time").none(), nb::arg("is_exact"), nb::arg("like").none());
  nb::class_<HeldSource>(module, "Source", nb::is_weak_referenceable())
      .def_ro("name", &HeldSource::name)
      .def_prop_ro("frame_count", [](const HeldSource& held) { return held.source->frame_count(); })
      .def("push", [](const HeldSource& held, const HeldFrame& frame) {
        run_briefly([&] {
          // Later frames share these, and so should not each bring them to the GPU.
          for (const auto& [name, column] : frame.frame->columns)
            column.values.on(frame.destination.backend->device());
          dynamic_cast<pipeline::LatestFrames&>(*held.source).push(*frame.frame);
          window_thread().wake();
        });
      });
  module.def("frames_on_demand", frames_on_demand);
  module.def("latest_frames", [](const HeldFrame& first, const std::string& title, bool is_shown) {
    return watched("Opening", [&](Progress&) {
      return std::make_unique<HeldSource>(
          std::make_shared<pipeline::LatestFrames>(*first.frame, units_for(*first.frame, is_shown)),
          title);
    });
  });
  module.def("copy_to_host", [](const nb::ndarray<nb::ro, nb::c_contig>& from,
                                const nb::ndarray<nb::c_contig, nb::device::cpu>& to) {
    run_briefly([&] {
      backend_named("cuda").device().copy(to.data(), from.data(),
                                          std::min(from.nbytes(), to.nbytes()));
    });
  });
  module.def("forget_topology", [] { run_briefly([] { bare_topology(0); }); });
}

}  // namespace corpuscle::python
