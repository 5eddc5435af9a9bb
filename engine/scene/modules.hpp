// The modules that give the back ends their methods, and scenes their kinds. Each has a folder of
// its name in engine/ and in cuda/, which define the functions that are declared for it here.
#pragma once

#include "compute/backend.hpp"

#define CORPUSCLE_METHODS(EACH) EACH(arrays) EACH(molecule) EACH(surface) EACH(ils) EACH(analysis)
#define CORPUSCLE_MODELS(EACH) EACH(gravity) EACH(tissue) EACH(md)
/// These have files of their names in the folders analysis.
// clang-format off
#define CORPUSCLE_MODIFIERS(EACH)                                                                \
  EACH(clusters) EACH(rdf) EACH(cna) EACH(ptm) EACH(centrosymmetry) EACH(steinhardt)             \
  EACH(hexatic) EACH(strain) EACH(msd) EACH(voronoi) EACH(sasa) EACH(rmsf) EACH(contacts)        \
  EACH(density) EACH(profile)
// clang-format on
/// These have no kernels of their own, and so no file in cuda/.
#define CORPUSCLE_PLAIN_MODIFIERS(EACH) EACH(orbits) EACH(dssp) EACH(expression)

namespace corpuscle {

namespace pipeline {
struct ModifierKind;
struct SourceKind;
}  // namespace pipeline

#define CORPUSCLE_DECLARE_METHOD(name) \
  namespace name {                     \
  void provide_cpu(Backend& backend);  \
  void provide_cuda(Backend& backend); \
  }
CORPUSCLE_METHODS(CORPUSCLE_DECLARE_METHOD)
CORPUSCLE_DECLARE_METHOD(render)

#define CORPUSCLE_DECLARE_MODEL(name)        \
  CORPUSCLE_DECLARE_METHOD(name)             \
  namespace name {                           \
  const pipeline::SourceKind& source_kind(); \
  }
CORPUSCLE_MODELS(CORPUSCLE_DECLARE_MODEL)
namespace tissue {
const pipeline::SourceKind& vertex_source_kind();
}

#define CORPUSCLE_DECLARE_MODIFIER(name)                \
  namespace analysis {                                  \
  const pipeline::ModifierKind& name##_modifier_kind(); \
  void provide_cpu_##name(Backend& backend);            \
  void provide_cuda_##name(Backend& backend);           \
  }
CORPUSCLE_MODIFIERS(CORPUSCLE_DECLARE_MODIFIER)
CORPUSCLE_PLAIN_MODIFIERS(CORPUSCLE_DECLARE_MODIFIER)

}  // namespace corpuscle
