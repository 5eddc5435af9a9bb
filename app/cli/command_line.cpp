#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "app/backends.hpp"
#include "app/cli/command.hpp"
#include "app/cli/terminal.hpp"
#include "app/stop_signals.hpp"
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "pipeline/simulation/distributed_simulation.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

/// What the parser fills in.
struct Words {
  Invocation invocation;
  std::vector<std::string> inputs;
  std::vector<std::string> formats;
};

std::vector<Command> named_commands() {
  return {serve_command(),     info_command(),    convert_command(), render_command(),
          measure_command(),   analyse_command(), surface_command(), ils_command(),
          run_command(),       bench_command(),   devices_command(), parameters_command(),
          completion_command()};
}

std::vector<std::string> backend_names() {
  return {"auto", "cuda", "cpu"};
}

void declare_flag(CLI::App& app, const Parameter& parameter, Invocation& invocation, bool repeats) {
  const std::string unit = parameter.unit("Å");
  const std::string initial = to_text(parameter.initial);
  const std::string help =
      initial.empty() ? parameter.help
                      : text("{} [{}{}{}]", parameter.help, initial, unit.empty() ? "" : " ", unit);
  const auto take = [&](const std::string& word) {
    try {
      invocation.given.push_back({parameter.name, parameter.checked(word)});
    } catch (const Error& error) {
      throw CLI::ValidationError(parameter.flag(), error.what());
    }
  };
  if (parameter.control == Control::toggle) {
    app.add_flag_callback(parameter.flag(), [take] { take("true"); }, parameter.help);
    return;
  }
  if (contains(parameter.choices, "on")) {  // which the flag alone means
    app.add_option_function<std::string>(
           parameter.flag(), [take](const std::string& word) { take(word.empty() ? "on" : word); },
           help)
        ->expected(0, 1)
        ->type_name("[on|off]");
    return;
  }
  app.add_option_function<std::string>(parameter.flag(), take, help)
      ->trigger_on_parse(repeats)
      ->type_name(parameter.control == Control::number    ? "X"
                  : parameter.control == Control::integer ? "N"
                                                          : "TEXT");
}

void declare(CLI::App& app, const Command& command, Words& words) {
  using Arguments = Command::Arguments;
  Invocation& invocation = words.invocation;

  // The kinds inherit this footer.
  if (!command.example.empty()) app.footer("Example: corpuscle " + command.example);
  for (const Command& kind : command.kinds)
    declare(*app.add_subcommand(kind.name, kind.help)->ignore_case(), kind, words);
  if (!command.kinds.empty()) app.allow_extras();  // so that kind_of_command() names the fault
  if (command.name.empty()) app.set_version_flag("--version", "corpuscle " CORPUSCLE_VERSION);
  if (command.arguments == Arguments::names) {
    app.add_option("NAME", invocation.names, text("Chosen from: {}.", join(command.names, ", ")))
        ->type_name("");
  } else if (command.arguments != Arguments::none) {
    app.add_option("INPUT", words.inputs,
                   text("Data files, with the topology first; a topology and a running job "
                        "(imd://HOST:PORT); a scene (.toml); a checkpoint; a simulation ({}), "
                        "optionally followed by a file to start from; or a demo ({}).",
                        join(scene::simulation_names(), ", "), join(scene::demo_names(), ", ")))
        ->type_name("")
        ->required(command.arguments == Arguments::inputs);
    app.add_option("--format", words.formats,
                   "The format of the last input, or a comma-separated list with one for each "
                   "input. With auto, the file's extension decides.")
        ->delimiter(',')
        ->allow_extra_args(false);
  }
  if (!command.output.empty()) {
    app.add_option("-o,--output", invocation.output, command.output)
        ->type_name("FILE")
        ->required(command.needs_output);
  }
  for (const Parameter& parameter : command.flags)
    declare_flag(app, parameter, invocation, is_one_of(parameter.name, command.repeated_flags));
  if (command.edits_scene) {
    app.add_option("--layer", invocation.layers, "Add a layer, such as surface:protein or cell.")
        ->type_name("KIND[:SELECTION]")
        ->allow_extra_args(false);
    app.add_option("--binding-site", invocation.binding_site,
                   "Make a figure of the selected ligand in its binding site. With auto, the "
                   "largest ligand is used.")
        ->type_name("SELECTION");
  }
  if (command.takes_modifiers) {
    app.add_option("--modify", invocation.modifiers,
                   "Add a modifier, such as clusters or clusters:protein.")
        ->type_name("KIND[:SELECTION]")
        ->allow_extra_args(false);
    app.add_option("--set", invocation.sets,
                   "Set a key of the scene, such as layers.0.isovalue=0.8. 'corpuscle parameters' "
                   "lists them.")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
  }
  app.add_option(
         "--backend", invocation.backend,
         "Compute on the GPU (cuda) or the CPU. With auto, a GPU is used if there is one. [auto]")
      ->transform(CLI::IsMember(backend_names(), CLI::ignore_case));
  app.add_flag("--json", invocation.prints_json, "Print the result as one JSON value.");
}

Syntax::Values values_of(const Command& command, const std::string& name) {
  Syntax::Values values;
  const auto* own = find_by(command.flags, &Parameter::flag, name);
  if (own != nullptr) {
    values.words = own->choices;
    values.files = own->control == Control::paths || own->control == Control::preset ||
                   (own->control == Control::text && own->choices.empty());
  } else if (name == "INPUT") {
    values = {scene::demo_names(), true};
    std::ranges::move(scene::simulation_names(), std::back_inserter(values.words));
  } else if (name == "NAME") {
    values.words = command.names;
  } else if (name == "--backend") {
    values.words = backend_names();
  } else if (name == "--format") {
    for (const io::Format& format : io::formats()) values.words.emplace_back(format.name);
  } else if (name == "--modify") {
    for (const pipeline::ModifierKind* kind : scene::modifier_kinds())
      values.words.push_back(kind->name);
  } else if (name == "--layer") {
    for (const scene::LayerChoice& each : scene::layer_choices()) values.words.push_back(each.name);
  } else {
    values.files = name == "--output";
  }
  return values;
}

Syntax syntax_of(const Command& command) {
  CLI::App app;
  Words unused;
  declare(app, command, unused);
  Syntax syntax{command.name, command.help};
  for (const CLI::Option* option : app.get_options()) {
    const Syntax::Values values = values_of(command, option->get_name());
    const auto add = [&](const std::string& name) {
      syntax.flags.push_back(
          {name, option->get_description(), option->get_items_expected_max() > 0, values});
    };
    if (option->get_positional()) syntax.arguments = values;
    for (const std::string& name : option->get_snames()) add("-" + name);
    for (const std::string& name : option->get_lnames()) add("--" + name);
  }
  for (const Command& kind : command.kinds) {
    const Syntax own = syntax_of(kind);
    syntax.arguments.words.push_back(kind.name);
    syntax.arguments.files = true;
    for (const Syntax::Flag& flag : own.flags) {
      if (!contains(syntax.flags, flag.name, &Syntax::Flag::name)) syntax.flags.push_back(flag);
    }
  }
  return syntax;
}

std::vector<scene::Input> pair_formats(const Words& words) {
  auto inputs = mapped(words.inputs, [&](const std::string& path) { return scene::Input{path}; });
  if (words.formats.size() != inputs.size() &&
      words.formats.size() > std::min<size_t>(inputs.size(), 1)) {
    throw UsageError("--format needs one name, for the last input, or one for each input.");
  }
  for (size_t i = 0; i < words.formats.size(); ++i) {
    inputs[inputs.size() - words.formats.size() + i].format = words.formats[i];
  }
  return inputs;
}

Json run_sparing_inputs(const Command& command, const Invocation& invocation) {
  for (const scene::Input& input : invocation.inputs) {
    if (std::error_code absent; std::filesystem::equivalent(input.path, invocation.output, absent))
      throw UsageError(text("-o would replace the input {}.", input.path));
  }
  return command.run(invocation);
}

/// Runs a command on the first rank. The other ranks wait for its orders.
Json run_on_first(const Command& command, const Invocation& invocation) {
  Communicator& ranks = *invocation.ranks;
  if (!ranks.is_first()) {
    // The first rank stops them, after they have helped it to save a checkpoint.
    for (const int signal : stop_signals) std::signal(signal, SIG_IGN);
    pipeline::follow_orders(ranks, scene::source_kind,
                            [](const std::string& name) { return open_backend(name, say); });
    return {};
  }
  const std::unique_ptr<Communicator, void (*)(Communicator*)> dismissal(
      &ranks, [](Communicator* all) { pipeline::dismiss_followers(*all); });
  return run_sparing_inputs(command, invocation);
}

Json run_on_all(const Command& command, const Invocation& invocation) {
  Json result;
  invocation.ranks->together(unwatched(),
                             [&] { result = run_sparing_inputs(command, invocation); });
  return result;
}

void expect_same_arguments(Communicator& ranks, std::span<const char* const> arguments) {
  std::string own;
  for (const char* each : arguments.subspan(1)) own.append(each) += '\0';
  if (std::ranges::count(ranks.gather(std::hash<std::string>()(own)),
                         std::hash<std::string>()(own)) < ranks.size())
    throw UsageError("All MPI ranks work on one job, so all need the same arguments.");
}

void run(const Command& command, Words& words) {
  words.invocation.inputs = pair_formats(words);
  const Json result =
      (command.splits_frames ? run_on_all : run_on_first)(command, words.invocation);
  if (!words.invocation.ranks->is_first() || command.describe == nullptr) return;
  print(words.invocation.prints_json
            ? result.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"
            : command.describe(result));
}

const Command& kind_of_command(const Command& command, const CLI::App& parsed,
                               Invocation& invocation) {
  std::vector<std::string> names;
  for (const Command& kind : command.kinds) {
    invocation.names = {names.emplace_back(kind.name)};
    if (parsed.got_subcommand(kind.name) && parsed.remaining().empty()) return kind;
  }
  throw UsageError(text("{} takes a kind first, and then its inputs and flags. The kinds are: {}.",
                        command.name, join(names, ", ")));
}

int run_on(Communicator& ranks, int argc, const char* const* argv) {
  try {
    expect_same_arguments(ranks, {argv, static_cast<size_t>(argc)});
    const Command window = window_command();
    const std::vector<Command> commands = named_commands();
    Words words{{.ranks = &ranks}};
    CLI::App app(window.help, "corpuscle");
    app.require_subcommand(0, 1);
    declare(app, window, words);
    for (const Command& command : commands) {
      declare(*app.add_subcommand(command.name, command.help), command, words);
    }
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return !ranks.is_first() || app.exit(error) == 0 ? 0 : 2;
    }
    const auto chosen = std::ranges::find_if(
        commands, [&](const Command& each) { return app.got_subcommand(each.name); });
    const Command& command = chosen == commands.end() ? window : *chosen;
    run(command.kinds.empty()
            ? command
            : kind_of_command(command, *app.get_subcommand(command.name), words.invocation),
        words);
    return 0;
  } catch (const UsageError& error) {
    say(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    say("There is not enough memory for this job.");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return 1;
}

}  // namespace

std::vector<Syntax> command_syntax() {
  std::vector all{syntax_of(window_command())};
  for (const Command& command : named_commands()) all.push_back(syntax_of(command));
  return all;
}

int run_command_line(int argc, const char* const* argv) {
  try {
    const std::unique_ptr<Communicator> ranks = open_ranks();
    if (!ranks->is_first()) fall_silent();
    const int status = run_on(*ranks, argc, argv);
    return ranks->is_first() ? status : 0;
  } catch (const Error& error) {
    say(error.what());
    return 1;
  }
}

}  // namespace corpuscle::app
