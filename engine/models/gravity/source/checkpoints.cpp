#include "gravity/source/checkpoints.hpp"

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "gravity/source/parameters.hpp"

namespace corpuscle::gravity {

const io::DividedArrays& divided_arrays() {
  static const io::DividedArrays arrays = [] {
    io::DividedArrays all;
    Bodies::for_each_field(
        [&]<class T>(const char* name, std::vector<T> Bodies::*, bool) { all[name] = sizeof(T); });
    return all;
  }();
  return arrays;
}

io::Checkpoint checkpoint_of(const SavedRun& run, Communicator& ranks) {
  const Bodies& bodies = run.start.bodies;
  io::Checkpoint saved{.divided = divided_arrays()};
  Bodies::for_each_field([&](const char* name, auto field, bool is_optional) {
    if (!is_optional || ranks.sum((bodies.*field).size()) > 0) saved.put(name, bodies.*field);
  });
  if (const std::optional<Cell>& box = bodies.box)
    saved.put("box", std::vector{box->corner, box->edges * dvec3(1)});
  saved.put("clock", std::vector{run.clock.step, run.clock.time, run.clock.first_energy,
                                 run.clock.energy_scale});
  saved.put("g_and_size", std::vector{*bodies.gravitational_constant, run.start.size});
  saved.put("energy_terms", run.energy_terms);
  saved.put("peak_energy_error", std::vector{run.clock.peak_energy_error});
  if (const TextColumn* names = find_in(bodies.texts, "name");
      names != nullptr && ranks.is_alone()) {
    for (size_t i = 0; i < names->size(); ++i) saved.arrays["names"] += (*names)[i] + '\0';
  }
  if (bodies.units) saved.put("units", std::vector{*bodies.units});
  return saved;
}

SavedRun read_saved_run(const io::Checkpoint& saved, const Settings& settings,
                        Communicator& ranks) {
  SavedRun run;
  Bodies& bodies = run.start.bodies;
  const size_t count = saved.get<dvec3>("positions").size();
  Bodies::for_each_field(
      [&]<class T>(const char* name, std::vector<T> Bodies::* field, bool is_optional) {
        if (!is_optional || saved.arrays.contains(name)) bodies.*field = saved.get<T>(name, count);
      });
  if (saved.arrays.contains("box")) {
    const std::vector box = saved.get<dvec3>("box", 2);
    bodies.box = Cell{{box[1].x, 0, 0, 0, box[1].y, 0, 0, 0, box[1].z}, glm::bvec3(true), box[0]};
  }
  const std::vector<uint64_t> counts = ranks.gather<uint64_t>(bodies.size());
  const auto own = counts.begin() + ranks.rank();
  bodies.before = std::reduce(counts.begin(), own);
  bodies.after = std::reduce(own + 1, counts.end());
  bodies.check(saved.path);
  if (const std::string* names = find_in(saved.arrays, "names");
      names != nullptr && ranks.is_alone()) {
    std::vector<std::string> each = split(*names, '\0');
    each.resize(bodies.size());
    for (const std::string& name : each) bodies.texts["name"].push_back(name);
  }
  if (std::ranges::any_of(bodies.components,
                          [](Component each) { return each > Component::black_hole; }))
    fail("{}: a body is of no known component, so the checkpoint is damaged.", saved.path);
  const std::vector clock = saved.get<double>("clock", 4);
  run.clock = {clock[0], clock[1], clock[2], clock[3]};
  const std::vector constants = saved.get<double>("g_and_size", 2);
  bodies.gravitational_constant = constants[0];
  run.start.size = constants[1];
  run.energy_terms = saved.get<double>("energy_terms");
  if (saved.arrays.contains("peak_energy_error"))
    run.clock.peak_energy_error = saved.get<double>("peak_energy_error", 1)[0];
  bodies.units =
      saved.arrays.contains("units") ? saved.get<BodyUnits>("units", 1)[0] : named_units(settings);
  if (bodies.units && !bodies.units->gives(constants[0])) bodies.units.reset();
  return run;
}

}  // namespace corpuscle::gravity
