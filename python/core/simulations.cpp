// A simulation that Python steps itself.
#include <nanobind/stl/unique_ptr.h>

#include "base/strings.hpp"
#include "core/calls.hpp"
#include "core/frames.hpp"
#include "io/formats.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"

namespace corpuscle::python {
namespace {

using Rows = std::vector<std::pair<std::string, double>>;

Rows rows_of(const pipeline::Observables& observables) {
  return mapped(observables,
                [](const pipeline::Observable& each) { return std::pair(each.name, each.value); });
}

Edit simulation_edit(const std::vector<std::string>& inputs, const Progress& progress) {
  const auto edit = scene::simulation_edit(
      mapped(inputs, [](const std::string& path) { return scene::Input{path}; }), progress);
  if (edit) return *edit;
  fail("{} is not a simulation. Name one of {}, a checkpoint, or a scene that has one.",
       excerpt(inputs.at(0)), join(scene::simulation_names(), ", "));
}

class HeldSimulation {
 public:
  HeldSimulation(const std::vector<std::string>& inputs, const Values& values,
                 const std::string& backend, bool on_device) {
    run_watched("Starting", [&](Progress& progress) {
      const Edit edit = simulation_edit(inputs, progress);
      kind_ = &scene::source_kind(edit.kind);
      const Settings stated = assigned(Settings(kind_->parameters), edit.values);
      settings_ = pipeline::with_flags(*kind_, stated, assignments(values));
      destination_.backend = &backend_named(backend);
      destination_.is_device = on_device;
      if (on_device && destination_.backend->device().is_host())
        fail("on_device needs a GPU, and this run is on the CPU.");
      simulation_ = pipeline::open_simulation(*kind_, *settings_, *destination_.backend,
                                              warn_python, progress);
      pipeline::take_choices(*settings_, simulation_->choices());
    });
  }

  /// Runs work as the simulation's only user.
  template <class Work>
  auto use(const char* label, const Work& work) {
    return watched(label, [&](Progress& progress) {
      const std::scoped_lock lock(mutex_);
      return work(*simulation_, progress);
    });
  }

  Value get(const std::string& name) {
    return use("Reading", [&](pipeline::Simulation&, Progress&) { return (*settings_)[name]; });
  }

  void set(const Values& values) {
    use("Setting", [&](pipeline::Simulation& simulation, Progress& progress) {
      const Settings next = assigned(*settings_, assignments(values));
      for (const Parameter& each : kind_->parameters) {
        if (each.effect == Effect::restart && next[each.name] != (*settings_)[each.name])
          fail(
              "{} sets how a run starts, and cannot be changed later. Give it to a new Simulation.",
              each.name);
      }
      try {
        simulation.set_parameters(next);
        simulation.advance(0, progress);  // which throws if it cannot run with them
      } catch (const Error& cause) {
        simulation.set_parameters(*settings_);
        fail("{}", cause.what());
      }
      settings_ = next;
      return true;
    });
  }

  /// Gives the observables at each multiple of `interval` that it reaches, unless that is 0.
  std::vector<Rows> advance(int64_t steps, int64_t interval) {
    return use("Simulating", [&](pipeline::Simulation& simulation, Progress& progress) {
      // In pieces, so that Ctrl-C loses only the last.
      const int64_t piece = std::max<int64_t>(steps / 100, 100);
      const int64_t first = simulation.step();
      std::vector<Rows> rows;
      for (int64_t done = 0; done < steps; done = simulation.step() - first) {
        progress.report(done, steps);
        Progress within(&progress);
        const int64_t count = std::min(piece, steps - done);
        if (interval == 0) simulation.advance(count, within);
        if (interval == 0) continue;
        for (const pipeline::Observables& each :
             simulation.advance_observing(count, interval, within))
          rows.push_back(rows_of(each));
        if (simulation.step() % interval == 0) rows.push_back(rows_of(simulation.observe()));
      }
      return rows;
    });
  }

  HeldFrame frame() {
    return use("Reading", [&](pipeline::Simulation& simulation, Progress&) {
      return HeldFrame{std::make_shared<const Frame>(simulation.frame()), destination_};
    });
  }

  nb::dict state() {
    const pipeline::State state = use(
        "Reading", [](pipeline::Simulation& simulation, Progress&) { return simulation.state(); });
    nb::dict fields;
    for (const auto& [name, field] : state) {
      fields[name.c_str()] = make_result([&] {
        Backend& backend = destination_.is_device ? *destination_.backend : backend_named("cpu");
        const Array<double> values(field.values);
        return Result(HeldArray::of(values.on(backend.device()).data(), values.size() / field.width,
                                    field.width, backend),
                      destination_.is_device);
      });
    }
    return fields;
  }

  void set_state(const std::map<std::string, Numbers>& fields) {
    use("Setting", [&](pipeline::Simulation& simulation, Progress& progress) {
      pipeline::State state = simulation.state();
      for (const auto& [name, numbers] : fields) {
        pipeline::StateField* field = find_in(state, name);
        if (field == nullptr) {
          throw nb::type_error(
              text("The state has no {}. It has {}.", excerpt(name),
                   join(mapped(state, [](const auto& each) { return each.first; }), ", "))
                  .c_str());
        }
        const size_t count = field->values.size() / field->width;
        const GivenArray given(numbers, name, count, *destination_.backend);
        if (given.rows() != count || given.width() != field->width)
          fail("{} must have {} rows of {}, and has {} of {}.", name, count, field->width,
               given.rows(), given.width());
        given.survey();
        std::ranges::copy(given.copy<double, double>({field->width}).host(), field->values.begin());
      }
      simulation.set_state(state, progress);
      return true;
    });
  }

  void brush(const std::string& tool, std::array<double, 3> at, std::array<double, 3> by,
             double radius, int64_t type) {
    use("Brushing", [&](pipeline::Simulation& simulation, Progress&) {
      const std::vector<pipeline::BrushTool>& tools = kind_->simulation->tools;
      const pipeline::BrushTool* found = find_by(tools, &pipeline::BrushTool::name, tool);
      if (found == nullptr)
        fail("There is no tool {}. The tools of {} are: {}.", excerpt(tool), kind_->name,
             join(mapped(tools, &pipeline::BrushTool::name), ", "));
      using Phase = pipeline::Stroke::Phase;
      // By way of an edit, which checks the values.
      const auto stroke = [&](Phase phase, std::array<double, 3> place) {
        return pipeline::stroke_of(pipeline::stroke_edit(
            0, {tool, phase, std::make_from_tuple<dvec3>(place), radius, type}));
      };
      const std::array strokes{stroke(Phase::press, at), stroke(Phase::move, by),
                               stroke(Phase::release, at)};
      simulation.use(strokes[0]);
      if (found->gesture != pipeline::BrushTool::Gesture::carries) return true;
      try {
        simulation.use(strokes[1]);
      } catch (const Error&) {
        simulation.use(strokes[2]);
        throw;
      }
      simulation.use(strokes[2]);
      return true;
    });
  }

  void save(const std::string& path) {
    use("Saving", [&](pipeline::Simulation& simulation, Progress&) {
      const pipeline::SimulationKind& own = *kind_->simulation;
      io::expect_extension(path, text("{} {} {}", io::checkpoint_extension, own.snapshot_extensions,
                                      own.trajectory_extensions));
      for (const std::string& input : settings_->words("input")) io::spare_input(input, path);
      io::OutputFile file(path);
      io::extension_of(path) == io::checkpoint_extension
          ? pipeline::save_checkpoint(file, simulation, *kind_, *settings_)
          : simulation.write(file);
      file.commit();
      return true;
    });
  }

  std::unique_ptr<HeldSource> new_source() {
    return use("Opening", [&](pipeline::Simulation& simulation, Progress&) {
      return std::make_unique<HeldSource>(
          std::make_shared<pipeline::LatestFrames>(simulation.frame(), simulation.units()),
          kind_->simulation->title);
    });
  }

 private:
  const pipeline::SourceKind* kind_ = nullptr;
  Destination destination_{};
  std::mutex mutex_;  // for the two below
  std::optional<Settings> settings_;
  std::unique_ptr<pipeline::Simulation> simulation_;
};

}  // namespace

void bind_simulations(nb::module_& module) {
  module.def("kind_of_simulation", [](const std::vector<std::string>& inputs) {
    return watched("Opening", [&](Progress& progress) {
      return scene::source_kind(simulation_edit(inputs, progress).kind).name;
    });
  });
  nb::class_<HeldSimulation>(module, "Simulation")
      .def(nb::init<const std::vector<std::string>&, const Values&, const std::string&, bool>())
      .def("get", &HeldSimulation::get)
      .def("set", &HeldSimulation::set)
      .def("advance", &HeldSimulation::advance)
      .def("frame", &HeldSimulation::frame)
      .def("state", &HeldSimulation::state)
      .def("set_state", &HeldSimulation::set_state)
      .def("brush", &HeldSimulation::brush)
      .def("save", &HeldSimulation::save)
      .def("new_source", &HeldSimulation::new_source)
      .def("step",
           [](HeldSimulation& held) {
             return held.use("Reading", [](pipeline::Simulation& simulation, Progress&) {
               return simulation.step();
             });
           })
      .def("observe", [](HeldSimulation& held) {
        return held.use("Reading", [](pipeline::Simulation& simulation, Progress&) {
          return rows_of(simulation.observe());
        });
      });
}

}  // namespace corpuscle::python
