#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "io/export/pictures.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {
namespace {

std::string encoding(const std::string& format, bool is_transparent) {
  if (format == "gif")
    return "-vf "
           "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:"
           "bayer_scale=4";
  // Players want even sides, and take BT.709 for granted.
  const std::string video =
      "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709 -colorspace bt709";
  // Left to choose, an ffmpeg without x264 takes an encoder that ignores -crf, and makes blocks.
  if (format == "mp4") return video + " -c:v libx264 -pix_fmt yuv420p -crf 17 -movflags +faststart";
  return text("{} -c:v libvpx-vp9 -pix_fmt {} -crf 24 -b:v 0 -row-mt 1 -cpu-used 4", video,
              is_transparent ? "yuva420p" : "yuv420p");
}

}  // namespace

MovieFile::MovieFile(const std::string& path, glm::ivec2 size, double frame_rate,
                     bool is_transparent)
    : file_(path) {
  const std::string format = extension_of(path);
  if (!is_one_of(format, movie_extensions))
    fail("{}: a movie's name must end in .mp4, .webm or .gif.", path);
  std::vector<std::string> words =
      split(text("ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s {}x{} -r {} -i pipe:0 {} -f {}",
                 size.x, size.y, frame_rate, encoding(format, is_transparent), format),
            ' ');
  // ffmpeg is given the output as an open descriptor. Given its name, an ffmpeg that outlives this
  // process could create the file again after it has been removed.
  constexpr int output_descriptor = 3;
  const std::string& output = file_.lend(0);
  words.push_back(text("file:/proc/self/fd/{}", output_descriptor));
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  // Unlike a pipe, a socket can be written without a signal if its reader has gone.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("{}: {}.", path, std::strerror(errno));
  pipe_ = ends[0];
  messages_ = memfd_create("ffmpeg", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, messages_, stream);
  posix_spawn_file_actions_addopen(&actions, output_descriptor, output.c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&encoder_, "ffmpeg", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0) return;
  for (const int each : {pipe_, messages_}) close(each);
  fail("{}: movies need ffmpeg on the PATH, and it could not be started: {}.", path,
       std::strerror(error));
}

MovieFile::~MovieFile() {
  if (encoder_ != 0) {
    kill(encoder_, SIGKILL);
    waitpid(encoder_, nullptr, 0);
  }
  for (const int each : {pipe_, messages_}) close(each);
}

void MovieFile::write(std::string_view pixels) {
  while (!pixels.empty()) {
    const ssize_t sent = send(pipe_, pixels.data(), pixels.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) {
      await_end();
      fail("{}: ffmpeg stopped before the last picture.", file_.path());
    }
    pixels.remove_prefix(sent);
  }
}

void MovieFile::await_end() {
  shutdown(pipe_, SHUT_WR);
  int status = -1;
  while (waitpid(encoder_, &status, 0) < 0 && errno == EINTR) {
  }
  encoder_ = 0;
  if (status == 0) return;
  std::string said(1000, '\0');
  said.resize(std::max<ssize_t>(pread(messages_, said.data(), said.size(), 0), 0));
  if (extension_of(file_.path()) == "mp4" &&
      (said.find("Unknown encoder") != std::string::npos ||
       said.find("Unrecognized option 'crf'") != std::string::npos))
    fail(
        "{}: this ffmpeg lacks libx264, which MP4 needs. Install a GPL build of ffmpeg, or save "
        ".webm.",
        file_.path());
  fail("{}: ffmpeg could not encode the movie. {}", file_.path(), trim(said));
}

void MovieFile::commit() {
  await_end();
  file_.commit();
}

}  // namespace corpuscle::io
