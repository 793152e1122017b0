#pragma once

#include <cstddef>
#include <cstdint>

// Where the arena's memory comes from. Pages that it has taken never go back to the heap, so each function
// here that speaks for the arena leaves the heap room to go on working.
namespace parvi::pages {

inline constexpr std::size_t kAlignment = 64;
// The whole memory is at most 2 GiB.
inline constexpr std::uint64_t kMaxBytes = (std::uint64_t{1} << 31U) - (std::uint64_t{1} << 20U);

// Where the next claim will start unless the heap grows first. Null where that is not known.
[[nodiscard]] const std::byte* frontier();

// Lets the heap grow now, so that it need not come between a claim of `bytes` and the next ones.
void make_way_for(std::size_t bytes);

// Pages that nobody has used yet, or null.
[[nodiscard]] std::byte* claim(std::size_t bytes);

// Pages that the heap has to spare, or null.
[[nodiscard]] std::byte* take_from_heap(std::size_t bytes);
[[nodiscard]] std::size_t bytes_taken_from_heap();

// False if that much is certainly not to be had, from either source. It takes nothing.
[[nodiscard]] bool could_supply(std::uint64_t bytes);
// The same, with the heap's room left over.
[[nodiscard]] bool could_supply_arena(std::uint64_t bytes);

}  // namespace parvi::pages
