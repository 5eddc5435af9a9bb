#include "core/arrays.hpp"

#include "base/strings.hpp"
#include "core/calls.hpp"
#include "data/topology.hpp"

namespace corpuscle::python {
namespace {

using arrays::NumberType;

/// Runs work with the one converter of a back end.
template <class Work>
auto with_converter(Backend& backend, const Work& work) {
  if (backend.device().is_host()) return work(*backend.make<arrays::Converter>());
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static arrays::Converter* const of_gpu = backend.make<arrays::Converter>().release();
  return work(*of_gpu);
}

NumberType number_type(nb::dlpack::dtype type, const std::string& name) {
  using Code = nb::dlpack::dtype_code;
  static const std::map<std::pair<Code, int>, NumberType> known{
      {{Code::Float, 16}, NumberType::float16}, {{Code::Bfloat, 16}, NumberType::bfloat16},
      {{Code::Float, 32}, NumberType::float32}, {{Code::Float, 64}, NumberType::float64},
      {{Code::Int, 8}, NumberType::int8},       {{Code::Int, 16}, NumberType::int16},
      {{Code::Int, 32}, NumberType::int32},     {{Code::Int, 64}, NumberType::int64},
      {{Code::UInt, 8}, NumberType::uint8},     {{Code::UInt, 16}, NumberType::uint16},
      {{Code::UInt, 32}, NumberType::uint32},   {{Code::UInt, 64}, NumberType::uint64},
      {{Code::Bool, 8}, NumberType::uint8}};
  const auto* found = find_in(known, std::pair<Code, int>(static_cast<Code>(type.code), type.bits));
  if (found == nullptr || type.lanes != 1)
    throw nb::type_error(text("{} must hold real numbers.", name).c_str());
  return *found;
}

}  // namespace

arrays::Survey survey(Backend& backend, const arrays::ForeignArray& array, float* copy, int width) {
  return with_converter(
      backend, [&](arrays::Converter& converter) { return converter.survey(array, copy, width); });
}

void convert(Backend& backend, const arrays::ForeignArray& array,
             const arrays::Conversion& conversion, float* out) {
  with_converter(backend,
                 [&](arrays::Converter& converter) { converter.convert(array, conversion, out); });
}

void convert(Backend& backend, const arrays::ForeignArray& array,
             const arrays::Conversion& conversion, double* out) {
  with_converter(backend,
                 [&](arrays::Converter& converter) { converter.convert(array, conversion, out); });
}

GivenArray::GivenArray(const Numbers& numbers, std::string name, size_t rows, Backend& backend)
    : array_{.rows = rows}, name_(std::move(name)), place_(&backend) {
  if (const double* constant = std::get_if<double>(&numbers)) {
    array_.constant = *constant;
    return;
  }
  const auto& given = std::get<nb::ndarray<nb::ro>>(numbers);
  if (given.ndim() < 1 || given.ndim() > 2) fail("{} must have one or two dimensions.", name_);
  const bool is_table = given.ndim() == 2;
  array_ = {given.data(),    number_type(given.dtype(), name_),
            given.shape(0),  is_table ? given.shape(1) : 1,
            given.stride(0), is_table ? given.stride(1) : 0};
  if (array_.rows > max_particles)
    fail("{} has {} rows, and the limit is {}.", name_, with_commas(array_.rows),
         with_commas(max_particles));
  if (reinterpret_cast<uintptr_t>(array_.data) % given.itemsize() != 0)
    fail("{} is not aligned in memory. Pass a copy of it.", name_);
  const int type = given.device_type();
  if (type == nb::device::cpu::value || type == nb::device::cuda_host::value) {
    place_ = &backend_named("cpu");
  } else if (type != nb::device::cuda::value && type != nb::device::cuda_managed::value) {
    fail("{} is on a device that is neither the CPU nor an NVIDIA GPU. Move it to one of those.",
         name_);
  } else if (backend.device().is_host()) {
    fail(
        "{} is on a GPU, and Corpuscle is computing on the CPU. Give backend='cuda', or move it to "
        "the host.",
        name_);
  } else if (given.device_id() != 0) {
    fail("{} is on GPU {}, and Corpuscle uses GPU 0. Move it there, or set CUDA_VISIBLE_DEVICES.",
         name_, given.device_id());
  }
}

arrays::Survey GivenArray::survey(float* copy, int width) const {
  constexpr double largest = 1e18;  // whose square a float still holds
  arrays::ForeignArray surveyed = array_;
  const bool is_constant = array_.type == NumberType::constant;
  if (is_constant) surveyed.rows = 1;
  arrays::Survey found =
      python::survey(is_constant ? backend_named("cpu") : *place_, surveyed, copy, width);
  if (is_constant) found.sum *= static_cast<double>(rows());
  if (found.first_unusable != UINT64_MAX)
    fail("{} has a NaN or an infinity, in row {}.", name_, found.first_unusable);
  if (rows() > 0 && glm::length(glm::max(glm::abs(found.low), glm::abs(found.high))) > largest)
    fail("{} has a value beyond {:g}. Give it in a larger unit.", name_, largest);
  return found;
}

struct Result::Memory {
  explicit Memory(Device& device) : bytes(device) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  /// A library lets go of an array while its kernels may still be reading it.
  ~Memory() {
    if (bytes.device().is_host()) return;
    if (is_lent) bytes.device().await_others();
    bytes.recycle();
  }

  Buffer<std::byte> bytes;
  bool is_lent = false;
};

std::vector<size_t> Result::shape_of(size_t rows, size_t width) {
  return width == 1 ? std::vector{rows} : std::vector{rows, width};
}

Result::Result(const HeldArray& held, bool on_device)
    : memory_(std::make_shared<Memory>(held.backend->device())),
      type_(held.as_doubles ? nb::dtype<double>() : nb::dtype<float>()),
      shape_(held.shape.empty() ? shape_of(held.array.rows, held.conversion.width) : held.shape) {
  std::byte* bytes = memory_->bytes.resize(
      std::max<size_t>(held.array.rows * held.conversion.width * type_.bits / 8, 1));
  held.as_doubles
      ? convert(*held.backend, held.array, held.conversion, reinterpret_cast<double*>(bytes))
      : convert(*held.backend, held.array, held.conversion, reinterpret_cast<float*>(bytes));
  if (!on_device && !held.backend->device().is_host())
    *this = Result(bytes, type_, shape_, *held.backend, false);
}

Result::Result(const void* data, nb::dlpack::dtype type, std::vector<size_t> shape,
               Backend& backend, bool on_device)
    : memory_(std::make_shared<Memory>((on_device ? backend : backend_named("cpu")).device())),
      type_(type),
      shape_(std::move(shape)) {
  const size_t bytes =
      std::reduce(shape_.begin(), shape_.end(), size_t{type.bits} / 8, std::multiplies<>());
  backend.device().copy(memory_->bytes.resize(std::max<size_t>(bytes, 1)), data, bytes);
}

nb::object Result::release() && {
  void* data = memory_->bytes.data();
  const bool is_on_host = memory_->bytes.device().is_host();
  memory_->is_lent = true;
  const nb::capsule owner(new std::shared_ptr(std::move(memory_)), [](void* held) noexcept {
    delete static_cast<std::shared_ptr<Memory>*>(held);
  });
  if (is_on_host)
    return nb::ndarray<nb::numpy>(data, shape_.size(), shape_.data(), owner, nullptr, type_).cast();
  const nb::object exported = nb::ndarray<nb::array_api>(data, shape_.size(), shape_.data(), owner,
                                                         nullptr, type_, nb::device::cuda::value)
                                  .cast();
  const bool is_float = type_.code == static_cast<uint8_t>(nb::dlpack::dtype_code::Float);
  return nb::module_::import_("corpuscle.arrays")
      .attr("DeviceArray")(exported, shape_, text("{}{}", is_float ? "float" : "int", type_.bits),
                           reinterpret_cast<uintptr_t>(data));
}

nb::object make_result(const std::function<Result()>& work) {
  std::optional<Result> result;
  run_briefly([&] { result = work(); });
  return std::move(result).value().release();
}

nb::object to_numpy(std::span<const double> values, size_t width) {
  return make_result([&] {
    return Result(HeldArray::of(values.data(), values.size() / width, width, backend_named("cpu")),
                  false);
  });
}

}  // namespace corpuscle::python
