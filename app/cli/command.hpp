// A command is a declaration and a function. Each has a file here, and a line in command_line.cpp.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <vector>

#include "compute/distributed/communicator.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::app {

using Json = nlohmann::ordered_json;

Json value_to_json(const Value& value);

/// What the command line said.
struct Invocation {
  std::vector<scene::Input> inputs;
  std::vector<std::string> names;
  std::string output;
  std::string backend = "auto";
  std::vector<std::string> modifiers;
  std::vector<std::string> layers;
  std::string binding_site;
  std::vector<std::string> sets;
  bool prints_json = false;
  /// The command's own flags that were given, with valid values.
  std::vector<Assignment> given;
  Communicator* ranks = &alone();

  const Value* flag(std::string_view name) const;
  std::optional<std::string> word(std::string_view name) const;
  /// For a command that only the first rank runs. Its simulations use the others.
  std::unique_ptr<Backend> leading_backend() const;
  /// For a command that all ranks run. Throws unless all have the same kind of back end.
  std::unique_ptr<Backend> agreed_backend() const;
};

struct Command {
  enum class Arguments { none, inputs, optional_inputs, names };

  std::string name;
  std::string help;
  /// The arguments of one typical use, with which --help ends.
  std::string example;
  Arguments arguments = Arguments::none;
  /// The valid arguments, if those are names.
  std::vector<std::string> names;
  /// The help of -o, if it takes that.
  std::string output;
  /// Whether it takes --layer, --modify and --set.
  bool edits_scene = false;
  /// Whether it takes --modify and --set.
  bool takes_modifiers = edits_scene;
  Parameters flags;
  /// Gives what --json prints.
  Json (*run)(const Invocation&) = nullptr;
  /// Gives what is printed without --json. A command without it prints for itself, as it runs.
  std::string (*describe)(const Json&) = nullptr;
  bool needs_output = true;
  /// Whether every rank of a launch runs it, and not only the first, whose result counts.
  bool splits_frames = false;
  /// The flags that may be given more than once, with spaces between their names.
  std::string repeated_flags;
  /// If it has any, its first argument names one of these, which runs with that as `names`.
  std::vector<Command> kinds;
};

Command analyse_command();
Command bench_command();
Command completion_command();
Command convert_command();
Command devices_command();
Command ils_command();
Command info_command();
Command measure_command();
Command parameters_command();
Command render_command();
Command run_command();
Command serve_command();
Command surface_command();
Command window_command();

}  // namespace corpuscle::app
