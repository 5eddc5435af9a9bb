// Tipsy: a header, then records of gas, dark matter and stars, in either byte order.
#include "base/strings.hpp"
#include "io/nbody/snapshot_physics.hpp"
#include "io/nbody/tipsy_parameters.hpp"
#include "io/stream/byte_reader.hpp"

namespace corpuscle::io {
namespace {

constexpr std::array<uint64_t, 3> floats_in_record{12, 9, 11};
/// What follows the mass, the position and the velocity in each kind of record.
constexpr std::array<std::string_view, 3> further_names{"rho temp hsmooth metals phi", "eps phi",
                                                        "metals tform eps phi"};
/// The indices in `further_names` of the softening (hsmooth for gas) and of the temperature.
constexpr std::array<size_t, 3> softening_places{2, 0, 2};
constexpr size_t temperature_place = 1;
/// The spline of Gasoline and ChaNGa ends at 2 eps, and its potential at the centre is -1.4 / eps.
constexpr double eps_in_plummer_lengths = 1.4;
constexpr uint64_t unpadded_header = 28;

struct TipsyHeader {
  std::endian order;
  double time;
  std::array<uint64_t, 3> counts;
};

std::optional<TipsyHeader> read_tipsy_header(const std::string& start) {
  if (start.size() < unpadded_header) return std::nullopt;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    ByteReader bytes(start, order);
    const auto time = bytes.get<double>();
    const auto total = bytes.get<uint32_t>();
    const auto dimensions = bytes.get<uint32_t>();
    const std::array<uint64_t, 3> counts{bytes.get<uint32_t>(), bytes.get<uint32_t>(),
                                         bytes.get<uint32_t>()};
    if (dimensions == 3 && total == counts[0] + counts[1] + counts[2])
      return TipsyHeader{order, time, counts};
  }
  return std::nullopt;
}

}  // namespace

bool starts_as_tipsy(const std::string& start) {
  return read_tipsy_header(start).has_value();
}

Bodies read_tipsy_bodies(const InputFile& file, const Warn& warn, BodyRequest request) {
  const auto header = read_tipsy_header(file.read(0, std::min(file.size(), unpadded_header)));
  if (!header)
    fail("{}: it has no tipsy header, with 3 dimensions and counts that add up.", file.name());
  uint64_t records = 0;
  for (size_t kind = 0; kind < 3; ++kind)
    records += 4 * floats_in_record[kind] * header->counts[kind];
  const uint64_t padded = unpadded_header + 4 + records;
  if (file.size() != padded && file.size() != unpadded_header + records) {
    fail("{}: its header calls for {} bytes, and it has {}. {}", file.name(), with_commas(padded),
         with_commas(file.size()),
         file.size() < padded
             ? "It is truncated."
             : "Tipsy in double precision, or with several times, cannot be read.");
  }
  // A file cut by four bytes has the size of one without padding, whose first word is a mass.
  if (file.size() != padded &&
      ByteReader(file, unpadded_header, 4, header->order).get<uint32_t>() == 0) {
    fail("{}: it is truncated, by 4 bytes.", file.name());
  }

  Bodies bodies{
      .time = header->time,
      .wanted = request.part.of(header->counts[0] + header->counts[1] + header->counts[2])};
  const TipsyParameters parameters(file.name());
  parameters.describe(bodies);
  if (header->counts[0] > 0 && !parameters.states_gas_constant()) {
    warn(
        text("{}: it states no units, so the internal energy of its gas is taken as {:g} times "
             "its temperature. If that is in kelvins, put dKpcUnit and dMsolUnit in {}.",
             file.name(), parameters.specific_heat(), parameters.path()));
  }
  SofteningTally softenings;
  constexpr std::array components{Component::gas, Component::halo, Component::stars};
  uint64_t offset = file.size() - records;
  for (size_t kind = 0; kind < 3; ++kind) {
    const uint64_t record = 4 * floats_in_record[kind];
    const IndexRange kept = bodies.append(header->counts[kind], components[kind]);
    ByteReader bytes(file, offset + kept.begin * record, kept.size() * record, header->order);
    offset += header->counts[kind] * record;
    const size_t first = bodies.size() - kept.size();
    std::vector<std::span<double>> further;
    for (const std::string& name : split(further_names[kind], ' ')) {
      if (request.is_shown && kept.size() > 0)
        further.push_back(bodies.column(name, 1, first, kept.size()));
    }
    for (size_t i = first; i < bodies.size(); ++i) {
      bodies.masses[i] = bytes.get<float>();
      bodies.positions[i] = {bytes.get<float>(), bytes.get<float>(), bytes.get<float>()};
      bodies.velocities[i] = {bytes.get<float>(), bytes.get<float>(), bytes.get<float>()};
      std::array<double, 5> rest{};
      for (size_t k = 0; k < floats_in_record[kind] - 7; ++k) rest[k] = bytes.get<float>();
      for (size_t k = 0; k < further.size(); ++k) further[k][i - first] = rest[k];
      if (kind == 0) bodies.internal_energies.push_back(rest[temperature_place]);
      if (!request.is_shown) softenings.add(rest[softening_places[kind]] / eps_in_plummer_lengths);
    }
  }
  const double specific_heat = parameters.specific_heat();
  for (double& energy : bodies.internal_energies) energy *= specific_heat;
  finish_gas(request, bodies);
  softenings.settle(file.name(), warn, request, bodies);
  return bodies;
}

}  // namespace corpuscle::io
