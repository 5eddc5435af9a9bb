#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule {

std::string chain_label(const Topology& topology, size_t particle) {
  const std::string& chain = topology.labels("chain")[particle];
  const std::string& segment = topology.labels("segname")[particle];
  if (segment.empty() || segment == chain) return chain;
  return chain.empty() || segment.starts_with(chain) ? segment : text("{}/{}", chain, segment);
}

std::string residue_label(const Topology& topology, size_t particle) {
  const std::string& name = topology.labels("resname")[particle];
  return name.empty() ? ""
                      : text("{} {}{}", name, topology.resid[particle],
                             topology.labels("insertion")[particle]);
}

std::string format_residue(const Topology& topology, size_t particle, std::string_view format) {
  const std::string& name = topology.labels("resname")[particle];
  const std::string_view standard = standard_amino_acid(name);
  const std::string chain = format.starts_with("A:") ? chain_label(topology, particle) : "";
  const std::string prefix = chain.empty() ? "" : chain + ":";
  // A modified amino acid keeps its own name, but a protonation state does not.
  const bool is_modified = is_one_of(upper_case(name),
                                     "DALA AIB CSO CSD CME OCS SEC PCA NLE MLY M3L KCX ALY PYL ORN "
                                     "MSE FME SME HYP SEP TPO PTR TYS");
  if (format == "ASP 113" || standard.empty() || is_modified)
    return prefix + residue_label(topology, particle);
  return text("{}{}{}{}", prefix,
              format == "D113" ? std::string(1, residue_letter(name))
                               : standard[0] + lower_case(standard.substr(1)),
              topology.resid[particle], topology.labels("insertion")[particle]);
}

std::string particle_label(const Frame& frame, size_t particle) {
  const Topology& topology = *frame.topology;
  const std::string residue = residue_label(topology, particle);
  const std::string& name = topology.labels("name")[particle];
  return std::string(trim(residue.empty()
                              ? text("{} {}", name.empty() ? "Particle" : name, particle)
                              : text("{} {} {}", chain_label(topology, particle), residue, name)));
}

char residue_letter(std::string_view name) {
  constexpr std::string_view amino_acids =
      "ALA A ARG R ASN N ASP D CYS C GLN Q GLU E GLY G HIS H ILE I LEU L LYS K MET M PHE F PRO P "
      "SER S THR T TRP W TYR Y VAL V";
  if (const std::string_view standard = standard_amino_acid(name); standard.size() == 3) {
    const size_t place = amino_acids.find(standard);
    return place == std::string_view::npos ? 'X' : amino_acids[place + 4];
  }
  const size_t base = name.find_first_of("ACGTU");
  return residue_kind(name) == ResidueKind::nucleic && base != std::string_view::npos ? name[base]
                                                                                      : 'X';
}

std::string residues_as_selection(const Topology& topology, std::span<const uint32_t> particles) {
  std::set<uint32_t> residues;
  for (const uint32_t i : particles) residues.insert(topology.residue[i]);
  std::string words = "residue";
  for (const uint32_t each : residues) {
    const bool continues = residues.contains(each - 1);
    if (!continues || !residues.contains(each + 1))
      words += text(" {}{}", continues ? "to " : "", each);
  }
  return residues.empty() ? "none" : words;
}

}  // namespace corpuscle::molecule
