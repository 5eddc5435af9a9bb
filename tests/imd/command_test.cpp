// The commands, on a job that a server of the tests' own stands in for.
#include <catch2/generators/catch_generators.hpp>

#include <csignal>
#include <future>

#include "support/commands.hpp"
#include "support/fake_engine.hpp"
#include "support/window_report.hpp"

namespace corpuscle::test {
namespace {

struct JobCommands : CommandFixture {
  JobCommands() { scratch.write("argon.gro", argon_gro(5)); }

  /// The job sends so many frames, and ends.
  json result_on_job(Words words, int frames) {
    [[maybe_unused]] const auto serving = std::async(std::launch::async, [&] {
      engine.start(5);
      for (int k = 1; k < frames; ++k) engine.send(engine.frame(k, 5));
      engine.hang_up();
    });
    // Without a cache, every frame that waits for its turn goes through the temporary file.
    words.insert(words.end(), {"argon.gro", engine.address(), "--set", "sources.0.cache=0"});
    return result_of(words);
  }

  FakeEngine engine;
};

}  // namespace

TEST_CASE_METHOD(JobCommands, "Commands give for a job what they give for its recording", "[imd]") {
  CHECK(result_on_job({"convert", "-o", "run.extxyz"}, 40)["frames"] == 40);
  Words words = GENERATE(values<Words>(
      {{"measure", "--distance", "index 0; index 2", "--gyration", "all"},
       {"analyse", "clusters", "--cutoff", "3.5", "--frames", "3::5", "-o", "out.csv"},
       {"analyse", "rdf", "--cutoff", "7", "-o", "out.csv"},
       {"analyse", "msd", "--frames", ":30", "-o", "out.csv"},
       {"analyse", "rmsf", "-o", "out.csv"},
       {"surface", "--frames", "38:99", "-o", "out.csv"},
       {"ils", "--around", "cell", "--res", "2", "--cutoff", "8", "-o", "out.dx"}}));
  CAPTURE(words);
  const json live = result_on_job(words, 40);
  const std::string file = words.back().starts_with("out.") ? words.back() : "argon.gro";
  const std::string written = scratch.read(file);
  words.emplace_back("run.extxyz");
  CHECK(live == result_of(words));
  CHECK(written == scratch.read(file));
}

TEST_CASE_METHOD(JobCommands, "A command that is stopped keeps what a job has sent", "[imd]") {
  Process command(with_program({"convert", "argon.gro", engine.address(), "-o", "run.dcd", "--set",
                                "sources.0.record=seen.extxyz"}),
                  scratch.folder());
  engine.start(5);
  for (int k = 1; k < 9; ++k) engine.send(engine.frame(k, 5));
  REQUIRE(eventually([&] {
    return scratch.read("seen.extxyz").find("Step=80") != std::string::npos &&
           scratch.names().front().starts_with('.');  // The output has been begun.
  }));
  SECTION("by Ctrl-C") {
    command.signal(SIGINT);
    CHECK(engine.see_off() == std::vector{16, 0});
  }
  SECTION("by a sudden close") {
    engine.send(engine.frame(9, 5).substr(0, 50));
    engine.hang_up();
  }
  CHECK(command.wait() == 0);
  CHECK(read_frames(scratch.path("run.dcd")).size() == 9);
}

TEST_CASE_METHOD(JobCommands, "A program that is killed still takes its leave of a job", "[imd]") {
  Process command(with_program({"convert", "argon.gro", engine.address(), "-o", "run.dcd"}),
                  scratch.folder());
  engine.start(5);
  REQUIRE(eventually([&] { return command.err().find("Ctrl-C") != std::string::npos; }));
  command.signal(SIGKILL);
  command.wait();
  // More than a socket holds, as an engine may be in the middle of a large frame.
  engine.send(std::string(size_t{32} << 20, 'x'));
  CHECK(engine.see_off() == std::vector{16, 0});
}

TEST_CASE_METHOD(JobCommands, "A suspended program lets its job go, and misreads nothing",
                 "[imd]") {
  Process command(with_program({"convert", "argon.gro", engine.address(), "-o", "run.dcd"}),
                  scratch.folder());
  engine.start(5);
  REQUIRE(eventually([&] { return command.err().find("Ctrl-C") != std::string::npos; }));
  command.signal(SIGSTOP);
  CHECK(engine.receive().type == 16);
  command.signal(SIGCONT);
  for (int k = 1; k < 500; ++k) engine.send(engine.frame(k, 5));
  CHECK(engine.see_off() == std::vector{0});
  CHECK(command.wait() == 0);
  CHECK_THAT(command.err(), ContainsSubstring("the job was let go"));
  CHECK(read_frames(scratch.path("run.dcd")).size() == 1);
}

TEST_CASE_METHOD(JobCommands, "A server that is no job is refused by name", "[imd]") {
  Process command(
      with_program({"info", "argon.gro", engine.address(), "--set", "sources.0.timeout=0.5"}),
      scratch.folder());
  engine.accept();
  // Go is there before the greeting, so an engine that accepts late finds it.
  CHECK(engine.receive().type == 3);
  std::string cause = "has not greeted as IMD does within 0.5 s";
  if (GENERATE(true, false)) {
    engine.send("HTTP/1.1 400 Bad Request\r\n\r\n");
    cause = "does not speak IMD: it began with 'HTTP/1.1'";
    CHECK(engine.see_off() == std::vector{-1});
  } else {
    CHECK(engine.see_off() == std::vector{0});
  }
  CHECK(command.wait() == 1);
  CHECK_THAT(command.err(), ContainsSubstring(engine.address()) && ContainsSubstring(cause));
}

TEST_CASE_METHOD(JobCommands, "A command connects for a scene only with its address", "[imd]") {
  scratch.write("job.toml", text("format = 1\n[[sources]]\nkind = 'imd'\nfiles = ['argon.gro']\n"
                                 "address = '{}'\nconnect = true\n",
                                 engine.address()));
  for (const Words& words : {Words{"convert", "job.toml", "-o", "run.dcd"}, {"info", "job.toml"}}) {
    CHECK(run(words) == 1);
    CHECK_THAT(err, ContainsSubstring("only if you agree"));
  }
  CHECK_FALSE(engine.has_caller());
  auto serving = std::async(std::launch::async, [&] { engine.start(5, 6); });
  CHECK(result_of({"info", "job.toml", engine.address()})["time"] == 3);
  serving.get();
  CHECK(run({"info", engine.address()}) == 1);
  CHECK_THAT(err, ContainsSubstring("Name its topology"));
}

}  // namespace corpuscle::test
