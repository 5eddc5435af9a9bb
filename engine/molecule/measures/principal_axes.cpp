#include "molecule/measures/principal_axes.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/pca.hpp>

namespace corpuscle::molecule {

PrincipalAxes::PrincipalAxes(std::span<const dvec3> points) {
  for (const dvec3 point : points) centre += point / static_cast<double>(points.size());
  const glm::dmat3 covariance = glm::computeCovarianceMatrix(points.data(), points.size(), centre);
  dvec3 values;
  glm::dmat3 vectors;
  if (glm::findEigenvaluesSymReal(covariance, values, vectors) != 3) return;
  glm::sortEigenvalues(values, vectors);
  variances = values;
  axes = {vectors[0], vectors[1], glm::cross(vectors[0], vectors[1])};
}

}  // namespace corpuscle::molecule
