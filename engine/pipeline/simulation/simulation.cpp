#include "pipeline/simulation/simulation.hpp"

#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "io/toml/edit_text.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "pipeline/simulation/distributed_simulation.hpp"

namespace corpuscle::pipeline {

void Curve::write_csv(io::OutputFile& file) const {
  file.write(text("{},{}\n", x_name, y_name));
  for (size_t i = 0; i < x.size(); ++i) file.write(text("{:.9g},{:.9g}\n", x[i], y[i]));
}

std::vector<Observables> Simulation::advance_observing(int64_t steps, int64_t interval,
                                                       Progress& progress) {
  advance(std::min(steps, next_multiple(step(), interval) - step()), progress);
  return {};
}

void Simulation::save(io::OutputFile& file, const io::Checkpoint& notes) {
  io::write_checkpoint(file, checkpoint().with(notes));
}

SourceKind simulation_source_kind(std::string name, const Parameters& own,
                                  const SimulationKind& simulation) {
  const std::string heading = "Files and fitting";
  const Parameters pace{declare::integer(
      "steps_per_frame", simulation.steps_per_frame, {1, 1e9}, {1, 100},
      "The number of time steps from one displayed frame to the next.", {.keeps_frames = true})};
  const Parameters files{
      declare::paths("input", {},
                     "A file with the initial state. If it is given, it replaces the built-in "
                     "initial conditions."),
      declare::text("input_format", "auto",
                    "The format of the input file. With auto, it is chosen by the file's name."),
      declare::paths("resume", {},
                     "A checkpoint from which to continue an earlier run. It replaces the initial "
                     "conditions and any input file.")};
  return {std::move(name),
          pace + own + declare::group(heading, files, Effect::restart) +
              declare::group(heading, with_modifier_parameters({})),
          nullptr, &simulation};
}

std::unique_ptr<Simulation> open_simulation(const SourceKind& kind, const Settings& settings,
                                            Backend& backend, const Warn& warn,
                                            Progress& progress) {
  const bool is_spread = !backend.ranks().is_alone() && !kind.simulation->divided.empty();
  return (is_spread ? lead_simulation : open_simulation_part)(kind, settings, backend, warn,
                                                              progress);
}

std::unique_ptr<Simulation> open_simulation_part(const SourceKind& kind, const Settings& settings,
                                                 Backend& backend, const Warn& warn,
                                                 Progress& progress) {
  for (const char* name : {"input", "resume"}) {
    if (settings.words(name).size() > 1)
      fail("A simulation starts from one file, and {} names {}.", name,
           settings.words(name).size());
  }
  if (settings.words("resume").empty())
    return kind.simulation->make(settings, nullptr, backend, warn, progress);
  const io::Checkpoint checkpoint =
      io::read_checkpoint_part(io::InputFile(settings.words("resume")[0], progress),
                               kind.simulation->divided, backend.ranks());
  const Edit saved = io::edit_from_text(checkpoint.settings);
  if (saved.kind != kind.name) {
    fail("{}: it is a checkpoint of {}, and not of {}.", checkpoint.path, excerpt(saved.kind),
         kind.name);
  }
  for (const auto& [name, value] : saved.values) {
    const Parameter& parameter = settings.parameter(name);
    if (settings[name] == parameter.checked(value) || settings[name] == parameter.initial) continue;
    if (const std::string reason = why_fixed(kind, settings, parameter); !reason.empty())
      warn(reason);
  }
  return kind.simulation->make(settings, &checkpoint, backend, warn, progress);
}

void save_checkpoint(io::OutputFile& file, Simulation& simulation, const SourceKind& kind,
                     const Settings& settings, io::Checkpoint notes) {
  Edit edit = Edit::add("sources", kind.name);
  for (const Parameter& each : kind.parameters) {
    // It needs no other file, and so names none.
    if (each.control != Control::paths && !is_modifier(each))
      edit.values.push_back({each.name, settings[each.name]});
  }
  notes.settings = io::edit_to_text(edit);
  simulation.save(file, notes);
}

Settings with_flags(const SourceKind& kind, const Settings& stated,
                    const std::vector<Assignment>& values) {
  const bool resumes = !stated.words("resume").empty();
  std::vector<Assignment> all;
  for (const Assignment& each : values) {
    const Parameter& parameter = stated.parameter(each.name);
    if (resumes && parameter.effect == Effect::restart)
      throw UsageError(
          text("{} says how a run starts, so it cannot be changed when resuming from a checkpoint.",
               each.name));
    if (const std::string reason = why_fixed(kind, stated, parameter); !reason.empty())
      throw UsageError(reason);
    if (!resumes && !parameter.with_flag.name.empty()) all.push_back(parameter.with_flag);
    all.push_back(each);
  }
  return assigned(stated, all);
}

void take_choices(Settings& settings, const std::vector<Assignment>& choices) {
  for (const auto& [name, value] : choices) {
    if (settings[name] == settings.parameter(name).initial) settings.set(name, value);
  }
}

std::string why_fixed(const SourceKind& kind, const Settings& settings,
                      const Parameter& parameter) {
  if (kind.simulation == nullptr || parameter.effect != Effect::restart || is_modifier(parameter) ||
      parameter.name == "resume")
    return "";
  if (!settings.words("resume").empty()) {
    return is_one_of(parameter.name, kind.simulation->checkpoint_parameters)
               ? ""
               : text(
                     "{} says how a run starts, but this run continues from a checkpoint. Clear "
                     "resume to start a new run.",
                     parameter.name);
  }
  const bool is_for_model = !parameter.name.starts_with("input") &&
                            !is_one_of(parameter.name, kind.simulation->input_parameters);
  return is_for_model && !settings.words("input").empty()
             ? text(
                   "{} is for a model's built-in initial conditions, but this run starts from a "
                   "file.",
                   parameter.name)
             : "";
}

}  // namespace corpuscle::pipeline
