#include <csignal>

#include "app/cli/command_line.hpp"

int main(int argc, char** argv) {
  // A file that outgrows its limit then fails as on a full disk, with a message and no remains.
  std::signal(SIGXFSZ, SIG_IGN);
  return corpuscle::app::run_command_line(argc, argv);
}
