// Hybrid-36, in which a field of PDB goes on from its last decimal number with A000 to ZZZZ, and
// then with a000 to zzzz (Grosse-Kunstleve, for the cctbx).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace corpuscle::io {

/// Of a word that fills a field of 4 or 5 columns, and starts with a letter.
std::optional<int64_t> decode_hybrid36(std::string_view word);
/// In decimal where that fits. It is empty if the number is beyond the field.
std::optional<std::string> encode_hybrid36(int64_t number, int width);

}  // namespace corpuscle::io
