// Gadget's binary snapshots: Fortran records in either byte order, which format 2 also labels.
#include <algorithm>
#include <filesystem>
#include <numeric>

#include "base/strings.hpp"
#include "io/nbody/snapshot_physics.hpp"
#include "io/stream/byte_reader.hpp"

namespace corpuscle::io {
namespace {

constexpr uint32_t header_bytes = 256;
constexpr uint32_t label_bytes = 8;
constexpr size_t particle_types = component_names.size();
using Counts = std::array<uint64_t, particle_types>;

struct GadgetHeader {
  std::endian order = std::endian::little;
  bool has_labels = false;
  Counts counts{};
  std::array<double, particle_types> masses{};
  double time = 0;
  double redshift = 0;
  int32_t files = 1;
  double box = 0;
  double omega_matter = 0;
  bool has_cooling = false;
  bool has_entropies = false;  ///< Whether the block U holds those, and not energies.
};

std::optional<GadgetHeader> read_gadget_header(const std::string& start) {
  const bool has_labels = start.size() > 8 && start.substr(4, 4) == "HEAD";
  const size_t skipped = has_labels ? label_bytes + 8 : 0;
  if (start.size() < skipped + header_bytes + 8) return std::nullopt;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    ByteReader bytes(start.substr(skipped), order);
    if (bytes.get<uint32_t>() != header_bytes) continue;
    GadgetHeader header{order, has_labels};
    for (uint64_t& count : header.counts) count = bytes.get<uint32_t>();
    for (double& mass : header.masses) mass = bytes.get<double>();
    header.time = bytes.get<double>();
    header.redshift = bytes.get<double>();
    bytes.take(32);  // two flags, and the counts of all files
    header.has_cooling = bytes.get<int32_t>() != 0;
    header.files = bytes.get<int32_t>();
    header.box = bytes.get<double>();
    header.omega_matter = bytes.get<double>();
    bytes.take(48);  // the rest of the cosmology, two flags, and the counts' high words
    header.has_entropies = bytes.get<int32_t>() == 1;
    bytes.take(4 + header_bytes - bytes.position());
    if (bytes.get<uint32_t>() == header_bytes) return header;
  }
  return std::nullopt;
}

uint64_t sum(const Counts& counts, size_t end = particle_types) {
  return std::accumulate(counts.begin(), counts.begin() + end, uint64_t{0});
}

/// One file of a snapshot.
class Piece {
 public:
  explicit Piece(const InputFile& file) : file_(file) {
    const auto found = read_gadget_header(file.read(0, 2 * header_bytes));
    if (!found)
      fail("{}: it does not start with the header of Gadget's format 1 or 2.", file.name());
    header_ = *found;
    for (size_t type = 0; type < particle_types; ++type)
      own_masses_[type] = header_.masses[type] == 0 ? header_.counts[type] : 0;
    find_blocks();
  }

  const GadgetHeader& header() const { return header_; }

  /// Whether a block has one value for each gas particle.
  bool has_gas_block(const std::string& name) const {
    const auto* block = find_in(blocks_, name);
    return block != nullptr &&
           (block->bytes == 4 * header_.counts[0] || block->bytes == 8 * header_.counts[0]);
  }

  void add_type(size_t type, bool with_columns, Bodies& bodies) const {
    const Counts& all = header_.counts;
    if (all[type] == 0) return;
    check_block("POS", all, 3);
    const IndexRange kept = bodies.append(all[type], static_cast<Component>(type));
    const size_t first = bodies.size() - kept.size();
    const auto vectors = [&](std::vector<dvec3>& values) {
      return std::span(reinterpret_cast<double*>(values.data() + first), 3 * kept.size());
    };
    read("POS", all, type, kept, 3, vectors(bodies.positions));
    if (blocks_.contains("VEL")) read("VEL", all, type, kept, 3, vectors(bodies.velocities));
    bodies.has_velocities = blocks_.contains("VEL");
    if (blocks_.contains("ID"))
      read("ID", all, type, kept, 1, std::span(bodies.ids).subspan(first));
    const std::span masses = std::span(bodies.masses).subspan(first);
    std::ranges::fill(masses, header_.masses[type]);
    if (own_masses_[type] > 0) read("MASS", own_masses_, type, kept, 1, masses);
    if (type == 0) add_gas(kept, bodies);
    if (with_columns) add_columns(type, kept, bodies);
  }

 private:
  struct Block {
    uint64_t offset;
    uint64_t bytes;
  };

  /// The length of the record at an offset, if the same length follows it. Past 4 GiB, it wraps.
  std::optional<uint64_t> record_at(uint64_t offset) const {
    const auto marker = [&](uint64_t at) {
      return ByteReader(file_, at, 4, header_.order).get<uint32_t>();
    };
    if (offset + 8 > file_.size()) return std::nullopt;
    for (uint64_t length = marker(offset); offset + length + 8 <= file_.size();
         length += uint64_t{1} << 32) {
      if (marker(offset + 4 + length) == marker(offset)) return length;
    }
    return std::nullopt;
  }

  void find_blocks() {
    constexpr size_t most_blocks = 200;
    // Format 1 has its blocks in this order. What follows depends on how Gadget was compiled.
    std::vector<std::string> names = split("HEAD POS VEL ID MASS U RHO", ' ');
    // With cooling, abundances may stand before the smoothing lengths.
    if (header_.counts[0] > 0 && !header_.has_cooling) names.emplace_back("HSML");
    if (sum(own_masses_) == 0) std::erase(names, "MASS");
    uint64_t offset = 0;
    for (size_t i = 0;
         offset < file_.size() && i < (header_.has_labels ? most_blocks : names.size()); ++i) {
      const std::string name =
          header_.has_labels ? std::string(trim(file_.read(offset + 4, 4))) : names[i];
      if (header_.has_labels) offset += label_bytes + 8;
      const auto length = record_at(offset);
      if (!length)
        fail("{}: it is truncated or damaged in the block {}.", file_.name(), excerpt(name));
      blocks_.emplace(name, Block{offset + 4, *length});
      offset += *length + 8;
    }
  }

  /// Gives the bytes of each value, which are 4 or 8.
  uint64_t check_block(const std::string& name, const Counts& holders, size_t width) const {
    const auto* block = find_in(blocks_, name);
    if (block == nullptr) fail("{}: it has no block {}. It may be truncated.", file_.name(), name);
    const uint64_t values = sum(holders) * width;
    if (block->bytes != 4 * values && block->bytes != 8 * values)
      fail("{}: its block {} does not hold {} values for each of {} bodies.", file_.name(), name,
           width, sum(holders));
    return block->bytes / values;
  }

  /// `holders` counts the bodies of each type that the block has.
  template <class T>
  void read(const std::string& name, const Counts& holders, size_t type, IndexRange kept,
            size_t width, std::span<T> values) const {
    const uint64_t each = check_block(name, holders, width);
    ByteReader bytes(file_,
                     blocks_.at(name).offset + (sum(holders, type) + kept.begin) * width * each,
                     values.size() * each, header_.order);
    using Narrow = std::conditional_t<std::is_integral_v<T>, uint32_t, float>;
    for (T& value : values)
      value = each == 4 ? static_cast<T>(bytes.get<Narrow>()) : bytes.get<T>();
  }

  void add_gas(IndexRange kept, Bodies& bodies) const {
    const auto read_field = [&](const std::string& name, std::vector<double>& field) {
      if (!has_gas_block(name)) return std::span<double>();
      const std::span<double> values = last_of_gas(field, bodies, kept.size());
      read(name, Counts{header_.counts[0]}, 0, kept, 1, values);
      return values;
    };
    read_field("U", bodies.internal_energies);
    if (header_.has_entropies) read_field("RHO", bodies.densities);
    // Gadget's kernel ends at its smoothing length.
    for (double& length : read_field("HSML", bodies.smoothing_lengths)) length /= 2;
  }

  /// A block's size shows whether it is of the gas, the stars, both, or all. It is left out if that
  /// is in doubt.
  void add_columns(size_t type, IndexRange kept, Bodies& bodies) const {
    const Counts& all = header_.counts;
    const uint64_t each = check_block("POS", all, 3);
    for (const auto& [name, block] : blocks_) {
      if (is_one_of(name, "HEAD POS VEL ID MASS INFO")) continue;
      std::vector<std::pair<Counts, size_t>> fits;
      for (const Counts& holders :
           {Counts{all[0]}, Counts{0, 0, 0, 0, all[4]}, Counts{all[0], 0, 0, 0, all[4]}, all}) {
        for (const size_t width : {1, 3}) {
          if (block.bytes == sum(holders) * width * each &&
              !contains(fits, std::pair(holders, width)))
            fits.emplace_back(holders, width);
        }
      }
      const bool is_of_gas = !fits.empty() && fits[0].first == Counts{all[0]} &&
                             is_one_of(name, "U RHO HSML NE NH SFR");
      if ((fits.size() != 1 && !is_of_gas) || fits[0].first[type] == 0) continue;
      const auto& [holders, width] = fits[0];
      read(name, holders, type, kept, width,
           bodies.column(as_identifier(name), width, bodies.size() - kept.size(), kept.size()));
    }
  }

  const InputFile& file_;
  GadgetHeader header_;
  Counts own_masses_{};
  std::map<std::string, Block> blocks_;
};

}  // namespace

bool starts_as_gadget(const std::string& start) {
  return read_gadget_header(start).has_value();
}

int gadget_file_count(const std::string& start) {
  const auto header = read_gadget_header(start);
  return header ? header->files : 0;
}

Bodies read_gadget_bodies(const InputFile& file, const Warn& warn, BodyRequest request) {
  const GadgetHeader header = Piece(file).header();
  std::vector<std::string> paths;
  uint64_t total = header.files > 1 ? 0 : sum(header.counts);
  while (header.files > 1 && std::cmp_less(paths.size(), header.files)) {
    paths.push_back(
        std::filesystem::path(file.name()).replace_extension(std::to_string(paths.size())));
    const auto other = read_gadget_header(start_of_file(paths.back()));
    if (!other)
      fail("{}: it is one of {} parts of a snapshot, and {} is missing.", file.name(), header.files,
           paths.back());
    total += sum(other->counts);
  }
  Bodies bodies{.time = header.time,
                .is_comoving = seems_comoving(header.time, header.redshift, header.omega_matter),
                .wanted = request.part.of(total)};
  bool has_gas = false;
  bool has_densities = true;
  for (size_t type = 0; type < particle_types; ++type) {
    const auto add = [&](const Piece& piece) {
      piece.add_type(type, request.is_shown, bodies);
      if (piece.header().counts[0] == 0) return;
      has_gas = true;
      has_densities = has_densities && piece.has_gas_block("RHO");
    };
    if (paths.empty()) add(Piece(file));
    for (const std::string& path : paths) add(Piece(InputFile(path, Progress())));
  }
  if (has_gas && header.has_entropies)
    entropies_to_energies(has_densities, 5.0 / 3, file.name(), warn, bodies);
  finish_gas(request, bodies);
  settle_box({dvec3(header.box)}, file.name(), warn, request, bodies);
  const double factor = comoving_velocity_factor(header.time, header.redshift);
  for (dvec3& velocity : bodies.velocities) velocity *= factor;
  return bodies;
}

}  // namespace corpuscle::io
