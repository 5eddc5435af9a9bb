#pragma once

#include <format>
#include <functional>
#include <stdexcept>
#include <string>

namespace corpuscle {

/// Bad input or a failed job. The text is for users: the file, the place, the cause and the cure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The command or its arguments are wrong, whatever the files contain. The exit status is 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The system refused to open or write a file.
class FileError : public Error {
 public:
  FileError(const std::string& message, int code) : Error(message), code_(code) {}
  /// The value of errno.
  int code() const { return code_; }

 private:
  int code_;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Receives what users should know although the job goes on. It is called from any thread.
using Warn = std::function<void(const std::string&)>;
inline void ignore_warning(const std::string& /*warning*/) {}

/// std::vformat, compiled once instead of in every file.
std::string format_arguments(std::string_view pattern, std::format_args arguments);

template <class... Args>
std::string text(std::format_string<const Args&...> pattern, const Args&... arguments) {
  return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

template <class... Args>
[[noreturn]] void fail(std::format_string<const Args&...> pattern, const Args&... arguments) {
  throw Error(text(pattern, arguments...));
}

}  // namespace corpuscle
