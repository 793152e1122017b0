#include "particles/units.hpp"

#include <gtest/gtest.h>

#include <type_traits>

#include "particles/lanes.hpp"

namespace parvi::particles {
namespace {

template <typename A, typename B>
concept CanAdd = requires(A a, B b) { a += b; };
template <typename A, typename B>
concept CanSubtract = requires(A a, B b) { a -= b; };

template <typename T>
constexpr bool only_equal_units_add_up() {
  static_assert(!CanAdd<Position<T>, Velocity<T>>, "position += velocity must be refused");
  static_assert(!CanAdd<Velocity<T>, Acceleration<T>>);
  static_assert(!CanAdd<Position<T>, T>);
  static_assert(!CanAdd<Position<T>, decltype(Acceleration<T>{} * Duration<T>{})>);
  static_assert(!CanSubtract<Duration<T>, Position<T>>);
  static_assert(!std::is_assignable_v<Position<T>&, Velocity<T>>);

  static_assert(CanAdd<Position<T>, decltype(Velocity<T>{} * Duration<T>{})>);
  static_assert(CanAdd<Velocity<T>, decltype(Acceleration<T>{} * Duration<T>{})>);
  static_assert(CanSubtract<Duration<T>, Duration<T>>);
  return sizeof(Position<T>) == sizeof(T) && std::is_trivially_copyable_v<Position<T>>;
}

static_assert(only_equal_units_add_up<float>() && only_equal_units_add_up<Float4>());

TEST(Units, AVelocityTimesADurationMovesAPosition) {
  Position<float> position{1};
  position += Velocity<float>{3} * Duration<float>{0.5F};
  EXPECT_EQ(position.value, 2.5F);
}

}  // namespace
}  // namespace parvi::particles
