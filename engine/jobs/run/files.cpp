#include "jobs/run/files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/strings.hpp"

namespace corpuscle::jobs {
namespace {

namespace fs = std::filesystem;

std::optional<uint64_t> checksum_before(const std::string& path, uint64_t end, uint64_t length) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(length, '\0');
  file.seekg(static_cast<std::streamoff>(end - length));
  file.read(bytes.data(), static_cast<std::streamsize>(length));
  return file ? std::optional(io::checksum_of(bytes)) : std::nullopt;
}

constexpr uint64_t longest_stamp = 1 << 16;

}  // namespace

FileStamp FileStamp::of(const std::string& path, uint64_t most) {
  std::error_code absent;
  const uint64_t size = fs::file_size(path, absent);
  if (absent) return {};
  const uint64_t length = std::min({size, most, longest_stamp});
  return {size, length, checksum_before(path, size, length).value_or(0)};
}

bool FileStamp::fits(const std::string& path) const {
  return length > 0 && length <= std::min(size, longest_stamp) &&
         checksum_before(path, size, length) == checksum;
}

Backups::Backups(const std::vector<std::string>& paths, bool is_branch) : is_branch_(is_branch) {
  const auto is_taken = [&](const std::string& path) {
    return !path.empty() && fs::exists(backup_of(path));
  };
  while (std::ranges::any_of(paths, is_taken)) ++number_;
}

std::string Backups::backup_of(const std::string& path) const {
  fs::path file = fs::is_symlink(path) ? fs::weakly_canonical(path) : fs::path(path);
  return file.replace_filename(text("backup-{}.{}", number_, file.filename().string()));
}

void Backups::move_aside(const std::string& path) {
  const std::string backup = backup_of(path);
  std::error_code failure;
  fs::rename(fs::weakly_canonical(path), backup, failure);
  if (failure) fail("{}: cannot be kept as {}: {}.", path, backup, failure.message());
  made_.push_back(backup);
}

void Backups::copy_aside(const std::string& path) {
  const std::string backup = backup_of(path);
  std::error_code failure;
  if (!fs::copy_file(path, backup, failure))
    fail("{}: cannot be kept as {}: {}.", path, backup, failure.message());
  made_.push_back(backup);
}

void Backups::replace_with(io::OutputFile& file) {
  file.flush();
  if (fs::exists(file.path())) {
    // With a second link, the name is never without a file. Some file systems have no links.
    std::error_code refused;
    const std::string backup = backup_of(file.path());
    fs::create_hard_link(fs::weakly_canonical(file.path()), backup, refused);
    refused ? move_aside(file.path()) : made_.push_back(backup);
  }
  file.commit();
}

void Backups::report(const Warn& say) {
  constexpr size_t most_named = 4;
  if (made_.empty()) return;
  const size_t others = made_.size() - std::min(made_.size(), most_named);
  made_.resize(made_.size() - others);
  say(text("The files that this run replaces are kept as {}{}.", join(made_, ", "),
           others > 0 ? " and " + counted(others, "more file") : ""));
  made_.clear();
}

}  // namespace corpuscle::jobs
