// No signal, failure or second run loses what `run` has saved.
#include <catch2/generators/catch_generators.hpp>

#include <csignal>
#include <filesystem>
#include <thread>

#include "base/strings.hpp"
#include "io/stream/output_file.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {
namespace {

namespace fs = std::filesystem;

struct RunFilesFixture : CommandFixture {
  int run_line(const std::string& line) { return run(split(line, ' ')); }
  json result_of_line(const std::string& line) { return result_of(split(line, ' ')); }

  void await_size(const Process& process, const std::string& name, uint64_t bytes) const {
    for (std::error_code absent;
         !fs::exists(scratch.path(name)) || fs::file_size(scratch.path(name), absent) < bytes;) {
      REQUIRE_FALSE(process.has_ended());
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> all;
    for (const std::string& name : scratch.names()) all[name] = scratch.read(name);
    return all;
  }
};

}  // namespace

TEST_CASE_METHOD(RunFilesFixture,
                 "After any signal, a resumed run gives the files of an unbroken one",
                 "[commands][outputs]") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGXCPU, SIGKILL);
  INFO("signal " << signal);
  const std::string saving =
      " --every 7 -o t.extxyz --log l.csv --log-every 3 --checkpoint c.ckpt --checkpoint-every 50";

  Process process(with_program(split("run gravity --bodies 12 --steps 1000000000" + saving, ' ')),
                  scratch.folder());
  await_size(process, "c.ckpt", 1);
  process.signal(signal);
  REQUIRE(process.wait() == (signal == SIGKILL ? 128 + SIGKILL : 1));
  const int64_t step = result_of_line("run c.ckpt --steps 0")["step"];
  if (signal != SIGKILL)
    CHECK_THAT(process.err(), ContainsSubstring(text("Stopped at step {}.", step)));
  CHECK(result_of_line("info t.extxyz")["frames"] >= step / 7 + 1);

  result_of_line("run c.ckpt --steps 40" + saving);
  result_of_line(text(
      "run gravity --bodies 12 --steps {} --every 7 -o whole.extxyz --log whole.csv --log-every 3",
      step + 40));
  CHECK(scratch.read("t.extxyz") == scratch.read("whole.extxyz"));
  CHECK(scratch.read("l.csv") == scratch.read("whole.csv"));
  CHECK(scratch.names() == Words{"c.ckpt", "l.csv", "t.extxyz", "whole.csv", "whole.extxyz"});
}

TEST_CASE_METHOD(RunFilesFixture,
                 "A run under nohup goes on, appends its log, and lets no other write it",
                 "[commands][outputs]") {
  prefix = {"env", "--ignore-signal=HUP"};
  Process process(with_program(split("run gravity --bodies 2 --steps 1000000000 --log l.csv", ' ')),
                  scratch.folder());
  await_size(process, "l.csv", 1 << 20);
  fs::create_hard_link(scratch.path("l.csv"), scratch.path("same.csv"));
  const size_t memory = process.anonymous_bytes();
  process.signal(SIGHUP);
  await_size(process, "same.csv", 16 << 20);
  CHECK(process.anonymous_bytes() < memory + (1 << 20));
  CHECK(run_line("run gravity --bodies 2 --steps 1 --log l.csv") == 1);
  CHECK_THAT(err, ContainsSubstring("another run is writing it"));
  process.signal(SIGTERM);
  CHECK(process.wait() == 1);
  CHECK(fs::equivalent(scratch.path("l.csv"), scratch.path("same.csv")));
}

TEST_CASE_METHOD(RunFilesFixture, "Each kind of trajectory is continued, with its times",
                 "[commands]") {
  const std::string name = GENERATE("t.dcd", "t.xtc", "t.dump", "t.extxyz");
  INFO(name);
  result_of_line("run md --atoms 256 --steps 0 -o atoms.extxyz");
  result_of_line("run md --atoms 256 --steps 25 --every 10 --checkpoint c.ckpt -o " + name);
  result_of_line("run c.ckpt --steps 15 --every 10 -o " + name);
  const json last = result_of_line(
      text("info {}{} --frame=-1 --read-all", name == "t.extxyz" ? "" : "atoms.extxyz ", name));
  CHECK(last["frames"] == 5);
  if (name == "t.dcd" || name == "t.xtc")
    CHECK_THAT(last["time"].get<double>(), WithinRel(0.2, 1e-5));
}

TEST_CASE_METHOD(RunFilesFixture, "A resumed run leaves another run's files as they are",
                 "[commands]") {
  result_of_line("run gravity --bodies 40 --steps 20 --every 10 -o s.hdf5 --log l.csv");
  result_of_line("run gravity --bodies 40 --steps 20 --every 10 -o t.extxyz");
  const std::string other =
      GENERATE("--steps 2", "--steps 20", "--steps 30",
               "--steps 20 --every 10 -o o.hdf5 --log o.csv", "--steps 20 --every 10 -o o.extxyz");
  INFO(other);
  result_of_line("run gravity --bodies 40 --seed 2 --checkpoint other.ckpt " + other);
  const auto before = files();
  for (const auto& [flags, name] : {std::pair("--log l.csv", "l.csv"),
                                    {"--every 10 -o s.hdf5", "s_000020.hdf5"},
                                    {"--log new.csv --every 10 -o t.extxyz", "t.extxyz"}}) {
    CHECK(run_line(text("run other.ckpt --steps 20 {}", flags)) == 1);
    CHECK_THAT(err, ContainsSubstring(name));
    CHECK(files() == before);
  }
}

TEST_CASE_METHOD(RunFilesFixture, "A new run keeps what it replaces, with its permissions",
                 "[commands]") {
  const std::string saving =
      " --every 10 -o s.hdf5 --log l.csv --checkpoint c.ckpt --checkpoint-every 5";
  result_of_line("run gravity --bodies 40 --steps 20" + saving);
  const auto first = files();
  constexpr fs::perms shared =
      fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  for (const auto& [name, bytes] : first) fs::permissions(scratch.path(name), shared);
  result_of_line("run gravity --bodies 40 --seed 2 --steps 10" + saving);
  CHECK_THAT(err, ContainsSubstring("backup-1.c.ckpt"));
  const std::string second_log = scratch.read("l.csv");
  for (const auto& [name, bytes] : first) CHECK(scratch.read("backup-1." + name) == bytes);
  CHECK_FALSE(fs::exists(scratch.path("s_000020.hdf5")));
  for (const char* name : {"l.csv", "c.ckpt", "s_000010.hdf5"})
    CHECK(fs::status(scratch.path(name)).permissions() == shared);

  const size_t count = scratch.names().size();
  result_of_line("run c.ckpt --steps 10" + saving);
  CHECK(scratch.names().size() == count + 1);
  result_of_line("run gravity --bodies 40 --steps 0" + saving);
  CHECK(scratch.read("backup-2.l.csv").starts_with(second_log));

  fs::permissions(scratch.path("c.ckpt"), fs::perms::owner_read);
  const auto before = files();
  CHECK(run_line("run gravity --bodies 40 --steps 1" + saving) == 1);
  CHECK_THAT(err, ContainsSubstring("c.ckpt") && ContainsSubstring("read-only"));
  CHECK(files() == before);
}

TEST_CASE_METHOD(RunFilesFixture, "No output replaces an input", "[commands]") {
  scratch.write("a.pdb", peptide_pdb);
  scratch.write("b.pdb", peptide_pdb);
  scratch.write("a.toml", "format = 1\n[[sources]]\nfiles = ['a.pdb']\n");
  result_of_line("run gravity --bodies 40 --steps 20 --every 10 -o s.hdf5");
  result_of_line("run gravity s_000020.hdf5 --steps 1 --checkpoint c.ckpt");
  const auto before = files();
  for (const char* line :
       {"convert a.toml -o ./a.pdb", "convert a.pdb --align all --align-to b.pdb -o b.pdb",
        "run gravity s_000020.hdf5 --steps 20 --every 10 -o s.hdf5",
        "run c.ckpt --steps 1 -o s_000020.hdf5"}) {
    INFO(line);
    CHECK(run_line(line) != 0);
    CHECK_THAT(err, ContainsSubstring("would replace"));
    CHECK(files() == before);
  }
}

TEST_CASE_METHOD(RunFilesFixture, "One file that cannot be written does not stop the others",
                 "[commands][outputs]") {
  prefix = {"prlimit", "--fsize=20000"};
  CHECK(run_line("run gravity --bodies 12 --steps 100 --every 2 -o t.extxyz --log l.csv "
                 "--checkpoint c.ckpt") == 1);
  CHECK_THAT(err, ContainsSubstring("t.extxyz: cannot be written") &&
                      ContainsSubstring("corpuscle run c.ckpt"));
  prefix.clear();
  const int64_t step = result_of_line("run c.ckpt --steps 0")["step"];
  CHECK(result_of_line("info t.extxyz --read-all")["frames"] == step / 2);
  CHECK(err.find("t.extxyz") == std::string::npos);
  CHECK(std::ssize(split(trim(scratch.read("l.csv")), '\n')) == step + 2);
  result_of_line(text("run c.ckpt --steps {} --every 2 -o t.extxyz", 100 - step));
  CHECK(result_of_line("info t.extxyz")["frames"] == 51);
}

TEST_CASE_METHOD(RunFilesFixture, "A second branch from a checkpoint keeps the first",
                 "[commands]") {
  const std::string output = GENERATE("s.hdf5", "t.extxyz");
  const std::string saving = " --every 5 --log l.csv -o " + output;
  result_of_line("run gravity --bodies 40 --steps 12 --checkpoint c.ckpt" + saving);
  result_of_line("run c.ckpt --steps 20" + saving);
  CHECK(err.find("backup") == std::string::npos);
  const auto first = files();
  result_of_line("run c.ckpt --steps 3 --softening 0.5" + saving);
  for (const std::string& name : Words{"l.csv", output == "s.hdf5" ? "s_000030.hdf5" : output})
    CHECK(scratch.read("backup-1." + name) == first.at(name));
  CHECK(split(trim(scratch.read("l.csv")), '\n').size() == 17);
}

TEST_CASE_METHOD(RunFilesFixture,
                 "Hidden files of dead writers are cleared, and those of live ones stay",
                 "[commands][outputs]") {
  io::OutputFile live(scratch.path("live.txt"));
  const std::string dead = scratch.write(io::new_part_name(), "half");
  const std::string elsewhere = scratch.write(".corpuscle-00000001.part", "half");
  const std::string old = scratch.write(".corpuscle-00000002.part", "half");
  fs::last_write_time(old, fs::file_time_type::clock::now() - std::chrono::hours(25));
  result_of_line("run gravity --bodies 4 --steps 0 -o a.extxyz");
  CHECK((!fs::exists(dead) && !fs::exists(old) && fs::exists(elsewhere)));
  CHECK_NOTHROW(live.commit());
}

}  // namespace corpuscle::test
