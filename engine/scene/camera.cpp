#include "scene/camera.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace corpuscle::scene {
namespace {

glm::dquat to_quaternion(dvec3 degrees) {
  const double angle = glm::length(degrees);
  return angle == 0 ? glm::dquat(1, 0, 0, 0) : glm::angleAxis(glm::radians(angle), degrees / angle);
}

}  // namespace

glm::dmat3 Camera::orientation() const {
  return glm::mat3_cast(to_quaternion(rotation));
}

double Camera::half_height() const {
  return distance * std::tan(glm::radians(field_of_view / 2));
}

double Camera::height_at(dvec3 point) const {
  return 2 * half_height() *
         (orthographic ? 1 : 1 - (orientation() * (point - target)).z / distance);
}

std::optional<dvec3> Camera::on_floor(glm::dvec2 heights) const {
  const dvec3 across(heights * (2 * half_height()), 0);
  const dvec3 through = target + across * orientation();
  const dvec3 sight = ((orthographic ? dvec3(0) : across) - dvec3(0, 0, distance)) * orientation();
  const double beyond = -through.z / sight.z;
  if (!(std::abs(beyond) < 100) || (!orthographic && beyond <= -1)) return std::nullopt;
  return through + beyond * sight;
}

void Camera::orient(dvec3 right, dvec3 up) {
  glm::dquat turned = glm::quat_cast(glm::transpose(glm::dmat3(right, up, glm::cross(right, up))));
  if (turned.w < 0) turned = -turned;
  rotation = glm::axis(turned) * glm::degrees(glm::angle(glm::normalize(turned)));
}

void Camera::turn(dvec3 degrees) {
  glm::dquat turned = glm::normalize(to_quaternion(degrees) * to_quaternion(rotation));
  if (turned.w < 0) turned = -turned;
  rotation = glm::axis(turned) * glm::degrees(glm::angle(turned));
}

void Camera::pan(glm::dvec2 heights) {
  target -= dvec3(heights * (2 * half_height()), 0) * orientation();
}

bool Camera::fit(const EachSphere& spheres, double width_over_height) {
  constexpr double filled = 0.86;
  const glm::dvec2 slope =
      filled * std::tan(glm::radians(field_of_view / 2)) * glm::dvec2(width_over_height, 1);
  // Each side of the view is a plane, which is moved in until it touches a sphere. `low` and `high`
  // hold where those planes cross z = 0, and the range of z.
  const dvec3 lean(orthographic ? glm::dvec2(0) : slope, 0);
  const glm::dmat3 to_eye = orientation();
  dvec3 low(HUGE_VAL);
  dvec3 high(-HUGE_VAL);
  spheres([&](dvec3 centre, double radius) {
    const dvec3 point = to_eye * centre;
    low = glm::min(low, point - radius - lean * point.z);
    high = glm::max(high, point + radius + lean * point.z);
  });
  if (low.z > high.z) return false;
  const dvec3 middle = (low + high) / 2.0;
  const glm::dvec2 needed = glm::dvec2((high - low) / 2.0 - lean * middle.z) / slope;
  target = middle * to_eye;
  distance = std::max(needed.x, needed.y);
  if (distance <= 0) distance = 1;  // one point without a size
  return true;
}

}  // namespace corpuscle::scene
