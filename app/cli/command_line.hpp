#pragma once

#include <string>
#include <vector>

namespace corpuscle::app {

/// Gives the exit status: 0, 1 for bad input or a failed job, or 2 for bad usage.
int run_command_line(int argc, const char* const* argv);

/// What the parser takes after the name of a command.
struct Syntax {
  struct Values {
    std::vector<std::string> words;
    bool files = false;
  };
  struct Flag {
    std::string name;  ///< with its hyphens
    std::string help;
    bool takes_value = false;
    Values values;
  };

  std::string command;
  std::string help;
  Values arguments;
  std::vector<Flag> flags;
};

/// The syntax of every command. The first is that of the window, which has no name.
std::vector<Syntax> command_syntax();

}  // namespace corpuscle::app
