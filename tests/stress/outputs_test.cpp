// A kill, a full disk or a lack of memory leaves each output as it was, or whole and new.
#include <catch2/generators/catch_generators.hpp>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <random>

#include "base/strings.hpp"
#include "io/checkpoint.hpp"
#include "io/formats.hpp"
#include "support/commands.hpp"
#include "support/kept_files.hpp"
#include "support/movies.hpp"
#include "support/window_report.hpp"

namespace corpuscle::test {
namespace {

using Files = std::map<std::string, std::string>;

/// Counts the files that are made, written and renamed in a folder.
class Watcher {
 public:
  explicit Watcher(const Scratch& folder) : events_(inotify_init1(IN_CLOEXEC)) {
    REQUIRE(inotify_add_watch(events_, folder.folder().c_str(),
                              IN_CREATE | IN_MODIFY | IN_MOVED_TO) >= 0);
  }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { close(events_); }

  /// Until there have been so many, or the process has ended. Gives how many there were.
  int await(int wanted, const Process& process) const {
    int count = 0;
    for (pollfd ready{events_, POLLIN}; count < wanted;) {
      if (poll(&ready, 1, 10) == 0) {
        if (process.has_ended()) break;
        continue;
      }
      alignas(inotify_event) char bytes[4096];
      const ssize_t size = read(events_, bytes, sizeof bytes);
      for (ssize_t at = 0; at < size; ++count)
        at += static_cast<ssize_t>(sizeof(inotify_event) +
                                   reinterpret_cast<inotify_event*>(bytes + at)->len);
    }
    return count;
  }

 private:
  int events_;
};

/// One of the commands that write, with what it writes when nothing is in its way. Its folder holds
/// earlier files of the same names.
struct OutputsFixture : CommandFixture {
  OutputsFixture() {
    // One thread, so that sums come out the same each time.
    prefix = {"OMP_NUM_THREADS=1"};
    unpack_kept_files(inputs);
    const std::string line = GENERATE(
        "run @gravity.toml.0.ckpt --steps 6 --every 3 -o s.hdf5 --checkpoint c.ckpt",
        "run tissue --cells 100 --steps 6 --every 2 -o s.extxyz --log l.csv --checkpoint c.ckpt",
        "run md --atoms 500 --steps 6 --every 2 -o s.dcd --rdf g.csv --checkpoint c.ckpt",
        "convert @helix.pdb @helix.xtc -o t.xtc", "surface @helix.pdb --spacing 0.3 -o s.ply",
        "measure @helix.pdb @helix.xtc --rmsd all -o m.csv",
        "ils @helix.pdb @helix.xtc --subres 1 --margin 2 -o m.dx --errors e.mrc --sites s.csv",
        "render @tissue.toml --size 96x64 --frames 0:2 -o p.png",
        "render @tissue.toml --size 96x64 --frames 0:2 -o m.mp4",
        "render @tissue.toml --size 96x64 --frames 0:2 -o m.webm",
        "render @tissue.toml --size 96x64 --frames 0:2 -o m.gif");
    about = line;
    for (const std::string& word : split(line + " --backend cpu", ' '))
      command.push_back(word.starts_with('@') ? inputs.path(word.substr(1)) : word);
    if (line.starts_with("render") && !line.ends_with("png")) need_ffmpeg();

    const Watcher watcher(scratch);
    Process process(with_program(command), scratch.folder());
    events = watcher.await(INT_MAX, process);
    INFO(process.err());
    REQUIRE(process.wait() == 0);
    whole = files();
    REQUIRE_FALSE(whole.empty());
  }

  Files files() const {
    Files all;
    for (const std::string& name : scratch.names()) all[name] = scratch.read(name);
    return all;
  }

  void restore_earlier() const {
    for (const std::string& name : scratch.names()) std::filesystem::remove(scratch.path(name));
    for (const auto& [name, bytes] : whole) scratch.write(name, earlier);
  }

  /// WebM files differ each time that they are made, so they are judged by their content.
  bool is_whole(const std::string& name) const {
    const std::string bytes = scratch.read(name);
    if (bytes.size() != whole.at(name).size()) return false;
    if (io::extension_of(name) != "webm") return bytes == whole.at(name);
    return read_movie(inputs.write(name, whole.at(name)), 96, 64).back().pixels ==
           read_movie(scratch.path(name), 96, 64).back().pixels;
  }

  /// Of a run that stopped early, a checkpoint is of any step, and a file that grows is a
  /// beginning.
  bool is_whole_so_far(const std::string& name) const {
    if (!std::filesystem::exists(scratch.path(name))) return true;
    if (name.ends_with("ckpt"))
      return !io::read_checkpoint(io::InputFile(scratch.path(name), Progress())).arrays.empty();
    if (name == "g.csv")
      return std::ranges::count(scratch.read(name), '\n') ==
             std::ranges::count(whole.at(name), '\n');
    const size_t header = name.ends_with("dcd") ? 48 : 0;  // which counts the frames
    const std::string bytes = scratch.read(name);
    return !name.ends_with("hdf5") &&
           (bytes.size() <= header ||
            whole.at(name).substr(header).starts_with(bytes.substr(header)));
  }

  /// After a command that ended by itself.
  void check_outputs(int status) const {
    INFO(err);
    REQUIRE(status <= 1);
    check_each_output(status == 0);
    for (const std::string& name : scratch.names()) CHECK_FALSE(name.ends_with(".part"));
  }

  void check_each_output(bool has_succeeded) const {
    for (const auto& [name, bytes] : whole) {
      INFO(name);
      const bool is_kept = scratch.read("backup-1." + name) == earlier;
      CHECK((command[0] != "run" || is_kept || scratch.read(name) == earlier));
      CHECK((is_whole(name) || (!has_succeeded && (scratch.read(name) == earlier ||
                                                   (is_kept && is_whole_so_far(name))))));
    }
  }

  static constexpr std::string_view earlier = "an earlier result";
  Scratch inputs;
  std::string about;
  Words command;
  Files whole;
  int events = 0;
};

}  // namespace

TEST_CASE_METHOD(CommandFixture, "An ffmpeg that outlives a killed command makes no file",
                 "[commands][outputs]") {
  const Scratch tools;
  const std::string slow_ffmpeg = tools.write("ffmpeg", R"(#!/bin/sh
here=$(dirname "$0")
for output; do :; done
touch "$here/started"
while [ -e "$here/started" ]; do sleep 0.05; done
echo movie >"${output#file:}"
touch "$here/ended"
)");
  std::filesystem::permissions(slow_ffmpeg, std::filesystem::perms::owner_all);
  prefix = {text("PATH={}:/usr/bin:/bin", tools.folder())};
  Process process(with_program(split("render tissue --size 96x64 --frames 0:2 -o m.mp4", ' ')),
                  scratch.folder());
  eventually([&] { return std::filesystem::exists(tools.path("started")) || process.has_ended(); });
  process.signal(SIGKILL);
  process.wait();
  for (const std::string& name : scratch.names()) std::filesystem::remove(scratch.path(name));
  REQUIRE(std::filesystem::remove(tools.path("started")));
  eventually([&] { return std::filesystem::exists(tools.path("ended")); });
  CHECK(scratch.names().empty());
}

TEST_CASE_METHOD(OutputsFixture, "A kill, a full disk or a lack of memory spoils no output",
                 "[commands][outputs]") {
  INFO(about);
  std::mt19937 random(about.size());
  for (int trial = 0; trial < 4; ++trial) {
    const int moment = std::uniform_int_distribution(1, events)(random);
    INFO("killed after " << moment << " of " << events << " changes to the folder");
    restore_earlier();
    const Watcher watcher(scratch);
    Process process(with_program(command), scratch.folder());
    watcher.await(moment, process);
    process.signal(SIGKILL);
    check_each_output(process.wait() == 0);
  }

  // A limit on the size of files fails a write as a full disk does.
  const Words usual = prefix;
  for (const auto& [name, bytes] : whole) {
    for (const size_t limit : {bytes.size() - 1, random() % bytes.size()}) {
      INFO("files are limited to " << limit << " bytes, for " << name);
      restore_earlier();
      prefix = usual;
      prefix.insert(prefix.end(), {"prlimit", text("--fsize={}", limit)});
      const int status = run(command);
      CHECK(status == 1);
      check_outputs(status);
    }
  }

  int status = 1;
  for (int mib = 1; status != 0; mib *= 2) {
    INFO("memory is capped at " << mib << " MiB");
    REQUIRE(mib < 1024);
    restore_earlier();
    prefix = usual;
    prefix.push_back(text("CORPUSCLE_DEVICE_MIB={}", mib));
    check_outputs(status = run(command));
  }
}

TEST_CASE_METHOD(CommandFixture, "A run that is killed at any moment goes on to the same log",
                 "[commands][outputs]") {
  prefix = {"OMP_NUM_THREADS=1"};
  const Words saving{"--log", "l.csv", "--checkpoint", "c.ckpt", "--checkpoint-every", "2"};
  const auto with_saving = [&](Words words) {
    words.insert(words.end(), saving.begin(), saving.end());
    return words;
  };
  const Words start = with_saving({"run", "gravity", "--bodies", "200", "--steps", "40"});
  result_of(start);
  const std::string log = scratch.read("l.csv");
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a test must repeat
  for (int trial = 0; trial < 12; ++trial) {
    for (const std::string& name : scratch.names()) std::filesystem::remove(scratch.path(name));
    const Watcher watcher(scratch);
    Process process(with_program(start), scratch.folder());
    watcher.await(std::uniform_int_distribution(20, 80)(random), process);
    process.signal(SIGKILL);
    process.wait();
    const int step = result_of({"run", "c.ckpt", "--steps", "0"})["step"];
    INFO("saved at step " << step);
    result_of(with_saving({"run", "c.ckpt", "--steps", std::to_string(40 - step)}));
    CHECK(scratch.read("l.csv") == log);
  }
}

}  // namespace corpuscle::test
