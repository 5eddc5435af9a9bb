#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>

#include "support/process.hpp"

namespace corpuscle::test {

using nlohmann::json;
using Words = std::vector<std::string>;

struct CommandFixture {
  Words with_program(Words words) const {
    words.insert(words.begin(),
                 {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR=" + scratch.folder(),
                  "CUDA_VISIBLE_DEVICES=", program_path()});
    words.insert(std::ranges::find(words, program_path()), prefix.begin(), prefix.end());
    return words;
  }

  /// Runs the program without a display or a GPU, and gives its exit status.
  int run(const Words& words) {
    Process process(with_program(words), scratch.folder());
    const int status = process.wait();
    out = process.out();
    err = process.err();
    return status;
  }

  json result_of(Words words) {
    words.emplace_back("--json");
    const int status = run(words);
    INFO(err);
    REQUIRE(status == 0);
    return json::parse(out);
  }

  Scratch scratch;
  Words prefix;  ///< such as a launcher
  std::string out;
  std::string err;
};

}  // namespace corpuscle::test
