#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/cli/run/sweep.hpp"
#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "jobs/run/outputs.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

bool is_flag(const Parameter& parameter) {
  return parameter.control != Control::paths && !pipeline::is_modifier(parameter) &&
         !is_one_of(parameter.name, "input_format most_drawn steps_per_frame");
}

/// The parameters of every simulation. One that several have is checked once the kind is known.
Parameters simulation_flags() {
  Parameters flags;
  for (const std::string& name : scene::simulation_names()) {
    const pipeline::SourceKind* kind = &scene::source_kind(name);
    for (Parameter each : kind->parameters) {
      if (!is_flag(each)) continue;
      auto* other = find_by(flags, &Parameter::name, each.name);
      if (other != nullptr && other->help.find(each.help) != std::string::npos)
        continue;  // as the models of tissue share most
      each.help = text("{}: {}", kind->simulation->title, each.help);
      if (other == nullptr) {
        flags.push_back(each);
        continue;
      }
      const auto explained = [](const Parameter& one) {
        const std::string initial = to_text(one.initial);
        return initial.empty() ? one.help : text("{} [{}]", one.help, initial);
      };
      std::vector<std::string> choices = other->choices;
      std::ranges::copy(each.choices, std::back_inserter(choices));
      *other = {each.name, Control::text, "", explained(*other) + " " + explained(each)};
      other->choices = choices;
    }
  }
  return flags;
}

/// The simulation that the inputs name, with the flags applied.
std::pair<const pipeline::SourceKind*, Settings> choose(const Invocation& invocation,
                                                        Progress& progress) {
  const std::optional<Edit> edit = scene::simulation_edit(invocation.inputs, progress);
  if (!edit) {
    throw UsageError(
        text("{}: name a simulation first ({}), or a checkpoint, or a scene that has a simulation.",
             invocation.inputs[0].path, join(scene::simulation_names(), ", ")));
  }
  const pipeline::SourceKind& kind = scene::source_kind(edit->kind);
  const Settings stated = assigned(Settings(kind.parameters), edit->values);
  std::vector<Assignment> flags;
  for (const pipeline::GatheredTable& table : kind.simulation->tables) {
    const std::string& needed = table.needs.name;
    if (invocation.flag(table.name) != nullptr && !needed.empty() &&
        invocation.flag(needed) == nullptr && stated[needed] == stated.parameter(needed).initial)
      flags.push_back(table.needs);
  }
  for (const Assignment& each : invocation.given) {
    if (is_one_of(each.name, output_flag_names) || is_one_of(each.name, "steps sweep") ||
        find_by(kind.simulation->tables, &pipeline::GatheredTable::name, each.name) != nullptr)
      continue;
    if (!stated.has(each.name))
      throw UsageError(text("{} is no flag of {}.", Parameter{each.name}.flag(), kind.name));
    const Parameter& parameter = stated.parameter(each.name);
    try {
      pipeline::with_flags(kind, stated, {flags.emplace_back(each)});
    } catch (const UsageError& refusal) {
      throw UsageError(parameter.flag() +
                       std::string(refusal.what()).substr(parameter.name.size()));
    } catch (const Error& error) {
      throw UsageError(text("{}: {}", parameter.flag(), error.what()));
    }
  }
  return {&kind, pipeline::with_flags(kind, stated, flags)};
}

/// Writes the simulation's choices into the settings and the result, and gives those that count.
std::vector<std::string> take_choices(const pipeline::Simulation& simulation, Settings& settings,
                                      Json& result) {
  const std::vector<Assignment> choices = simulation.choices();
  for (const auto& [name, value] : choices) {
    settings.set(name, value);
    result[name] = value_to_json(value);
  }
  std::vector<std::string> said;
  for (const auto& [name, value] : choices) {
    if (!applies(settings, settings.parameter(name))) continue;
    const double* number = std::get_if<double>(&value);
    said.push_back(number != nullptr ? text("{} {:.12g}", name, *number)
                                     : text("{} {}", name, to_text(value)));
  }
  return said;
}

void name_idle_flags(const Invocation& invocation, const Settings& settings, int64_t last_step) {
  for (const Assignment& each : invocation.given) {
    if (!settings.has(each.name)) continue;
    if (const Parameter& parameter = settings.parameter(each.name); !applies(settings, parameter))
      say(text("{} has no effect while {} is {}.", parameter.flag(), parameter.only_when.name,
               to_text(settings[parameter.only_when.name])));
  }
  if (settings.has("settle") && last_step > 0 && last_step <= settings.integer("settle")) {
    say(
        text("Displacements count from step {}, after the initial relaxation, so they are 0 "
             "throughout this run. Run more steps, or lower --settle.",
             settings.integer("settle")));
  }
}

Parameters output_flags() {
  const auto steps = [](std::string name, Value initial, std::string help) {
    return declare::with(Control::integer, std::move(name), std::move(initial), std::move(help),
                         {.allowed = {.low = 1}});
  };
  Parameters flags{
      steps("every", "",
            "Save the state every N time steps: into one trajectory, or into files named like "
            "NAME_000100.hdf5, depending on the format."),
      declare::text("log", "", "A table of the observables (.csv). A resumed run continues it."),
      steps("log_every", int64_t{1}, "The number of time steps between rows of the log."),
      declare::text("checkpoint", "",
                    "Where to save a checkpoint (.ckpt) at the end, or when the run is stopped."),
      steps("checkpoint_every", "", "Also save the checkpoint every N time steps.")};
  for (const std::string& name : scene::simulation_names()) {
    for (const pipeline::GatheredTable& table : scene::source_kind(name).simulation->tables) {
      if (find_by(flags, &Parameter::name, table.name) == nullptr)
        flags.push_back(
            declare::text(table.name, "", text("Where to save {} (.csv).", table.help)));
    }
  }
  return flags;
}

/// Throws if the flags disagree.
jobs::RunPlan plan_of(const Invocation& invocation, const pipeline::SimulationKind& kind) {
  const auto file = [&](const char* flag, std::string path, std::string_view extensions,
                        const char* interval) {
    if (!path.empty()) io::expect_extension(path, extensions);
    if (path.empty() && invocation.flag(interval) != nullptr)
      throw UsageError(text("{} needs {}.", Parameter{interval}.flag(), flag));
    return path;
  };
  const auto word = [&](const char* flag) { return invocation.word(flag).value_or(""); };
  const auto steps = [&](const char* flag) { return parse_integer(word(flag)); };
  std::map<std::string, std::string> tables;
  std::vector<std::pair<std::string, std::string>> paths{{"-o", invocation.output},
                                                         {"--log", word("log")}};
  for (const pipeline::GatheredTable& table : kind.tables) {
    if (const std::string path = word(table.name.c_str()); !path.empty())
      paths.emplace_back("--" + table.name, tables[table.name] = file("", path, "csv", ""));
  }
  for (size_t second = 1; second < paths.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (io::is_same_path(paths[first].second, paths[second].second))
        throw UsageError(
            text("{} and {} need different files.", paths[first].first, paths[second].first));
    }
  }
  return {file("-o", invocation.output, kind.trajectory_extensions + " " + kind.snapshot_extensions,
               "every"),
          file("--log", word("log"), "csv", "log_every"),
          file("--checkpoint", word("checkpoint"), io::checkpoint_extension, "checkpoint_every"),
          tables,
          steps("every").value_or(0),
          steps("log_every").value_or(1),
          steps("checkpoint_every").value_or(0)};
}

Json run_once(const Invocation& invocation, Backend& backend, bool is_in_sweep) {
  const pipeline::SourceKind* kind = nullptr;
  std::optional<Settings> settings;
  std::unique_ptr<pipeline::Simulation> simulation;
  run_watched("Starting", [&](Progress& progress) {
    std::tie(kind, settings) = choose(invocation, progress);
    jobs::RunOutputs::check(plan_of(invocation, *kind->simulation), *kind, *settings);
    simulation = pipeline::open_simulation(*kind, *settings, backend, say, progress);
    simulation->advance(0, progress);  // which checks the settings
  });
  Json result;
  const Settings stated = *settings;
  const std::vector<std::string> said = take_choices(*simulation, *settings, result);
  const pipeline::Units units = simulation->units();
  const int64_t last_step = simulation->step() + std::get<int64_t>(*invocation.flag("steps"));
  if (!is_in_sweep) {
    say(text("Running with {}.", join(said, said.size() > 2 ? "; " : " and ")));
    if (!units.summary.empty()) say(units.summary);
  }
  name_idle_flags(invocation, *settings, last_step);

  jobs::RunOutputs outputs(plan_of(invocation, *kind->simulation), *simulation, *kind, *settings,
                           stated, say);
  run_watched("Running", [&](Progress& progress) {
    jobs::run_to_step(last_step, *simulation, outputs, !is_in_sweep, progress);
  });
  for (const pipeline::Observables& observables : {simulation->observe(), simulation->audit()}) {
    for (const pipeline::Observable& each : observables) result[each.name] = each.value;
  }
  result["step"] = simulation->step();
  result["files"] = outputs.files();
  result["backend"] = backend.name();
  return result;
}

Json run(const Invocation& invocation) {
  if (invocation.flag("steps") == nullptr)
    throw UsageError(
        "run needs --steps, the number of time steps. With 0, it only computes the forces.");
  const auto backend = invocation.leading_backend();
  backend->started();
  if (invocation.flag("sweep") == nullptr) return run_once(invocation, *backend, false);
  return run_sweep(
      invocation,
      [&](const Invocation& one) {
        const auto [kind, settings] = choose(one, unwatched());
        const jobs::RunPlan plan = plan_of(one, *kind->simulation);
        if (!plan.tables.empty())
          throw UsageError(
              text("--{} cannot be used with this sweep.", plan.tables.begin()->first));
        jobs::RunOutputs::check(plan, *kind, settings);
        for (const std::string& input : settings.words("input"))
          io::spare_input(input, invocation.output);
      },
      [&](const Invocation& one) { return run_once(one, *backend, true); });
}

std::string describe(const Json& result) {
  if (result.is_array()) return describe_sweep(result);
  std::string lines;
  for (const auto& [key, value] : result.items()) {
    if (value.is_number()) lines += text("{:21} {:.9g}\n", key, value.get<double>());
  }
  return lines;
}

}  // namespace

Command run_command() {
  const Parameters steps{declare::with(
      Control::integer, "steps", "",
      "The number of time steps to run. A run from a checkpoint takes this many more.",
      {.allowed = {.low = 0}})};
  return {.name = "run",
          .help = text("Run a simulation without a window. Name a model ({}), optionally with a "
                       "file to start from, or give a scene or a checkpoint.",
                       join(scene::simulation_names(), ", ")),
          .example = "run tissue --cells 1024 --p0 3.85 --steps 1000 --log log.csv",
          .arguments = Command::Arguments::inputs,
          .output =
              "The file for the final state, or for the states saved by --every (.extxyz or .csv; "
              ".hdf5 for gravity; .data, .dump, .xtc or .dcd for md; .vtk for a tissue).",
          .flags = steps + output_flags() + Parameters{sweep_flag()} + simulation_flags(),
          .run = run,
          .describe = describe,
          .needs_output = false,
          .repeated_flags = "sweep"};
}

}  // namespace corpuscle::app
