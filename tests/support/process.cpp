#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

namespace corpuscle::test {

std::string program_path() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("corpuscle");
}

std::vector<std::string> launcher(int ranks) {
  const std::string mpirun = CORPUSCLE_LAUNCHER;
  if (mpirun.empty()) SKIP("This build has no MPI.");
  return {"OMPI_MCA_pml=ob1",
          "OMPI_MCA_btl=self,vader",
          "OMPI_MCA_oob_tcp_if_include=lo",
          std::filesystem::exists(mpirun) ? mpirun : "mpirun",
          "--allow-run-as-root",
          "--oversubscribe",
          "--bind-to",
          "none",
          "-n",
          std::to_string(ranks)};
}

bool is_installed(const std::string& program) {
  return Process({"sh", "-c", "command -v \"$0\"", program}, "/").wait() == 0;
}

Process::Process(const std::vector<std::string>& words, const std::string& folder) {
  std::vector<char*> arguments{const_cast<char*>("env")};
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.path("out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.path("err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  // Signals that the tests' own parent ignores or blocks, as nohup does, would be lost on the
  // child.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  const auto previous = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  const int status = posix_spawnp(&id_, "env", &actions, &attributes, arguments.data(), environ);
  std::filesystem::current_path(previous);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(status == 0);
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGTERM);
  wait();
}

int Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::has_ended() const {
  siginfo_t ending{};
  return id_ == 0 || waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         ending.si_pid != 0;
}

size_t Process::resident_bytes() const {
  size_t mapped_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(text("/proc/{}/statm", id_)) >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize();
}

size_t Process::anonymous_bytes() const {
  std::ifstream mappings(text("/proc/{}/smaps", id_));
  size_t bytes = 0;
  for (std::string word; mappings >> word;) {
    if (size_t kib = 0; word == "Anonymous:" && mappings >> kib) bytes += kib << 10;
  }
  REQUIRE(bytes > 0);
  return bytes;
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

}  // namespace corpuscle::test
