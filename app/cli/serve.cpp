#include <nlohmann/json.hpp>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/viewing.hpp"
#include "app/serve/browser_window.hpp"
#include "app/serve/server.hpp"
#include "base/declare.hpp"

namespace corpuscle::app {
namespace {

/// The ssh command that forwards the port. In a Slurm job, it jumps through the submitting host.
std::string tunnel_command(uint16_t port) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const passwd* account = getpwuid(geteuid());
  const std::string user = account != nullptr ? text("{}@", account->pw_name) : "";
  const char* login = std::getenv("SLURM_SUBMIT_HOST");
  const bool jumps = login != nullptr && std::string_view(login) != host.data();
  return text("ssh -N -L {0}:127.0.0.1:{0} {1}{2}{3}", port,
              jumps ? text("-J {}{} ", user, login) : "", user, host.data());
}

/// A batch system writes standard output to a file that others can usually read.
void keep_output_private() {
  struct stat output{};
  if (fstat(STDOUT_FILENO, &output) != 0 || !S_ISREG(output.st_mode) ||
      (output.st_mode & (S_IRGRP | S_IROTH)) == 0)
    return;
  if (fchmod(STDOUT_FILENO, output.st_mode & S_IRWXU) != 0) {
    fail(
        "Standard output goes to a file that others can read, and would show them the token. "
        "Send it to a file of your own.");
  }
  say("Standard output goes to a file that will hold the access token. Its permissions were "
      "changed, so now only you can read it.");
}

void announce(const serve::Server& server, bool as_json) {
  const std::string url = text("http://127.0.0.1:{}/?token={}", server.port(), server.token());
  const std::string tunnel = tunnel_command(server.port());
  keep_output_private();
  const Json facts{{"url", url}, {"port", server.port()}, {"ssh", tunnel}};
  print((as_json ? facts.dump(-1, ' ', false, Json::error_handler_t::replace) : url) + "\n");
  say(text(
      "Open that address in a browser. Keep it to yourself, as it gives access to your files.\n"
      "If the browser is on another machine, first run this there:\n  {}",
      tunnel));
}

Json run_serve(const Invocation& invocation) {
  serve::ServerOptions where{.proxy = invocation.word("proxy").value_or("")};
  if (const Value* port = invocation.flag("port")) where.port = std::get<int64_t>(*port);
  serve::StreamOptions stream;
  if (const auto size = invocation.word("size")) stream.size = parse_size(*size);
  if (stream.size &&
      glm::clamp(*stream.size, {320, 180}, glm::ivec2(serve::longest_window_side)) != *stream.size)
    throw UsageError(
        text("--size: a served window is from 320x180 to {0}x{0}.", serve::longest_window_side));
  if (const Value* rate = invocation.flag("bit_rate"))
    stream.most_mbit_per_second = std::get<double>(*rate);

  serve::Inbox inbox;
  serve::SavedFiles saved_files;
  const serve::Server server(inbox, saved_files,
                             where);  // first, as the inputs may take long to open
  Viewing viewing(invocation);
  serve::BrowserWindow window(inbox, saved_files, stream);
  viewing.show_in(window, [&] { announce(server, invocation.prints_json); });
  return {};
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .help =
          "Show the window in a browser, from a machine that needs no display. It prints the "
          "address to open, and the ssh command that reaches it.",
      .example = "serve system.psf run.dcd",
      .arguments = Command::Arguments::optional_inputs,
      .edits_scene = true,
      .flags =
          {declare::integer("port", serve::usual_port, {0, 65535}, {},
                            "The port on 127.0.0.1. With 0, or if the default port is in use, a "
                            "free port is chosen."),
           declare::text("size", "",
                         "The window's width and height, such as 1920x1080. Without it, the window "
                         "fills the page."),
           declare::number("bit_rate", serve::StreamOptions().most_mbit_per_second, {0.1, 10000},
                           {}, "The maximum bandwidth for the images, in Mbit/s."),
           declare::text("proxy", "",
                         "The address of a proxy that shows the page under its own host name, such "
                         "as https://hub.example.org."),
           report_flag()},
      .run = run_serve};
}

}  // namespace corpuscle::app
