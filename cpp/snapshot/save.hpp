#pragma once

#include <cstdint>
#include <span>

#include "snapshot/id_set.hpp"
#include "snapshot/layout.hpp"

namespace parvi::snapshot {

// Appends the structure of a message of Kind::kWorld.
void save(ecs::World& world, const Layout& layout, Writer& out);

// The pieces that a sender writes too.

// A relation's pairs by ascending source, and each source's in its own order.
[[nodiscard]] bool list_edges(const ecs::Component& relation, Vector<Edge>& edges);

// `sources` may have ids without an edge, and `edges` other sources.
void write_pairs(const IdSet& sources, std::span<const Edge> edges, Writer& out);

void write_stamps(std::span<const std::uint32_t> stamps, Writer& out);

void write_rows(const IdSet& ids, const std::byte* column, std::uint32_t row_bytes, Writer& out);

// Copies bytes that are often just a row or two, where a call of memcpy would cost more than the copy.
inline void copy_rows(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (bytes > 128) {
    std::memcpy(to, from, bytes);
    return;
  }
  std::size_t done = 0;
  for (; done + 4 <= bytes; done += 4) std::memcpy(to + done, from + done, 4);
  if (bytes % 4 >= 2) std::memcpy(to + done, from + done, 2);
  if (bytes % 2 == 1) to[bytes - 1] = from[bytes - 1];
}

}  // namespace parvi::snapshot
