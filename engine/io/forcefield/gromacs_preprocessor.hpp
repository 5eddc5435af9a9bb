#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

/// Follows #include, #define and #ifdef as grompp does, when it is given no definitions.
class GromacsPreprocessor {
 public:
  /// Takes the words of a line without its comment, and the reader that can refuse it.
  using Take = std::function<void(const std::vector<std::string_view>&, const LineReader&)>;

  GromacsPreprocessor(Take take, const Progress& progress)
      : take_(std::move(take)), progress_(progress) {}

  void read(const std::string& path);

 private:
  void obey(std::string_view line, const LineReader& lines, std::vector<bool>& conditions);
  std::string find_included(std::string_view name, const LineReader& lines) const;

  Take take_;
  const Progress& progress_;
  std::map<std::string, std::string, std::less<>> macros_;
  std::vector<std::string> open_paths_;
  size_t files_read_ = 0;
};

}  // namespace corpuscle::io
