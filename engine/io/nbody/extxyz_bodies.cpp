// Bodies in extended XYZ, with all their digits.
#include <algorithm>

#include "io/extxyz/extxyz.hpp"
#include "io/nbody/body_files.hpp"

namespace corpuscle::io {

Bodies read_extxyz_bodies(const InputFile& file, const Warn& warn, BodyRequest request) {
  const std::optional<Place> last = find_last_extxyz_frame(file, warn);
  if (!last) return {};
  LineReader lines(file, *last);
  const size_t count = read_extxyz_count(lines, true).value();
  Bodies bodies{.wanted = request.part.of(count)};
  bodies.append(count, Component::stars);
  const ExtxyzHeader header = read_extxyz_header(lines);
  bodies.time = header.time.value_or(0);
  bodies.gravitational_constant = header.gravitational_constant;
  bodies.units = header.body_units;
  if (bodies.units && !bodies.gravitational_constant)
    bodies.gravitational_constant = bodies.units->gravitational_constant();
  bodies.box = header.box;
  const auto position = header.place_of("pos", 3);
  const auto velocity = header.place_of("velo vel velocity v", 3);
  const auto momentum = header.place_of("momenta", 3);
  const auto mass = header.place_of("mass m", 1);
  const auto id = header.place_of("id", 1);
  const auto component = header.place_of("component", 1);
  const auto energy = header.place_of("internal_energy", 1);
  const auto length = energy ? header.place_of("smoothing_length", 1) : std::nullopt;
  if (energy) bodies.internal_energies.resize(bodies.size());
  if (length) bodies.smoothing_lengths.resize(bodies.size());
  bodies.has_velocities = velocity || momentum;
  bodies.has_masses = mass.has_value();

  for (uint64_t passed = 0; passed < bodies.before; ++passed) lines.next_filled();
  ExtxyzRows rows(lines, header);
  for (size_t i = 0; i < bodies.size(); ++i) {
    rows.next();
    bodies.positions[i] = rows.three(*position, "a position");
    if (mass) bodies.masses[i] = rows.number(*mass, "the mass");
    if (momentum) bodies.velocities[i] = rows.three(*momentum, "a momentum") / bodies.masses[i];
    if (velocity) bodies.velocities[i] = rows.three(*velocity, "a velocity");
    if (id) bodies.ids[i] = rows.integer(*id, "the id");
    if (component) bodies.components[i] = component_named(rows.word(*component));
    if (!energy) continue;
    bodies.internal_energies[i] = rows.number(*energy, "the internal energy");
    if (bodies.internal_energies[i] < 0)
      lines.refuse("the internal energy is negative. Give 0 for a body that is not gas.");
    if (!bodies.is_gas(i)) continue;
    bodies.components[i] = Component::gas;
    if (!length) continue;
    bodies.smoothing_lengths[i] = rows.number(*length, "the smoothing length");
    if (bodies.smoothing_lengths[i] < 0)
      lines.refuse("the smoothing length is negative. Give 0 where it is not known.");
  }
  return bodies;
}

void write_extxyz_bodies(OutputFile& file, const Bodies& bodies, int64_t step,
                         Communicator& ranks) {
  Metadata metadata = metadata_of(bodies);
  metadata.try_emplace("G", "1");
  std::string keys;
  for (const auto& [key, value] : metadata)
    keys += key == "G" ? text(" G={}", value) : text(R"( {}="{}")", key, value);
  const std::vector<GasColumn> gas = saved_gas_columns(bodies, ranks);
  std::string gas_properties;
  for (const GasColumn& column : gas) gas_properties += text(":{}:R:1", column.name);
  file.write(
      text("{}\nProperties=species:S:1:pos:R:3:velo:R:3:mass:R:1:forces:R:3:potential:R:1:id:I:1:"
           "component:S:1:radius:R:1{} Time={} Step={}{} {}\n",
           bodies.whole_size(), gas_properties, bodies.time, step, keys,
           bodies.box ? extxyz_cell_keys(*bodies.box) : R"(pbc="F F F")"));
  const double radius = bodies.drawn_radius(bodies.half_mass_radius(ranks));
  const auto rows_of = [&](IndexRange piece) {
    std::string rows;
    for (size_t i = piece.begin; i < piece.end; ++i) {
      const dvec3 p = bodies.positions[i];
      const dvec3 v = bodies.velocities[i];
      const dvec3 force = bodies.masses[i] * dvec3(bodies.fields[i]);
      rows +=
          text("X {} {} {} {} {} {} {} {:.8g} {:.8g} {:.8g} {} {} {} {:.2g}", p.x, p.y, p.z, v.x,
               v.y, v.z, bodies.masses[i], force.x, force.y, force.z, bodies.fields[i].w,
               bodies.ids[i], component_names[static_cast<size_t>(bodies.components[i])], radius);
      for (const GasColumn& column : gas) rows += text(" {}", column.value(i));
      rows += '\n';
    }
    return rows;
  };
  constexpr uint64_t most_rows = 1 << 16;
  ranks.funnel(bodies.size(), most_rows, rows_of, [&](std::string_view rows) { file.write(rows); });
}

}  // namespace corpuscle::io
