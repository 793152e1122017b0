#pragma once

namespace parvi::particles {

// A float or a SIMD vector, in metres^Metres × seconds^Seconds. The unit exists only at compile time.
// Only equal units add up, so `position += velocity` does not compile.
template <typename T, int Metres, int Seconds>
struct Quantity {
  T value;

  constexpr Quantity& operator+=(Quantity other) {
    value += other.value;
    return *this;
  }
  constexpr Quantity& operator-=(Quantity other) {
    value -= other.value;
    return *this;
  }
};

template <typename T, int MetresA, int SecondsA, int MetresB, int SecondsB>
constexpr Quantity<T, MetresA + MetresB, SecondsA + SecondsB> operator*(Quantity<T, MetresA, SecondsA> a,
                                                                        Quantity<T, MetresB, SecondsB> b) {
  return {a.value * b.value};
}

template <typename T>
using Duration = Quantity<T, 0, 1>;
template <typename T>
using Position = Quantity<T, 1, 0>;
template <typename T>
using Velocity = Quantity<T, 1, -1>;
template <typename T>
using Acceleration = Quantity<T, 1, -2>;

}  // namespace parvi::particles
