#pragma once

#include <filesystem>

#include "base/assets.hpp"
#include "support/fixtures.hpp"

namespace corpuscle {

/// The files of tests/format1, which the build embeds.
std::span<const Asset> kept_files();

namespace test {

inline void unpack_kept_files(const Scratch& folder) {
  for (const Asset& each : kept_files())
    folder.write(std::filesystem::path(each.name).filename(), each.bytes);
}

}  // namespace test
}  // namespace corpuscle
