#include "snapshot/save.hpp"

namespace parvi::snapshot {
namespace {

using ecs::PairSlot;
using ecs::Reuse;

void write_ids(const ecs::Entities& entities, Writer& out) {
  IdSet alive;
  alive.add_all(entities.alive());
  out.varint(entities.extent());
  alive.write(out);

  Vector<std::uint32_t> generations;
  if (!generations.resize(entities.extent())) return out.fail(Fault::kOutOfMemory);
  for (Id id = 0; id < generations.size(); ++id) generations[id] = entities.generation(id);
  write_stamps(generations, out);

  out.varint(entities.extent() - alive.size() - entities.free_count());
  for (const Reuse list : {Reuse::kAtOnce, Reuse::kAfterFlush}) {
    Id previous = 0;
    for (Id id = entities.first_dead(list); id != kNoId; id = entities.next_dead(id)) {
      out.step(std::exchange(previous, id), id);
    }
  }
}

bool sources_ascend(const ecs::Pairs& pairs, PairSlot slot) {
  for (PairSlot next = pairs.next_to(slot); next != ecs::kNoPair; next = pairs.next_to(slot)) {
    if (pairs.source(next) < pairs.source(std::exchange(slot, next))) return false;
  }
  return true;
}

// A reader adds pairs by ascending source. This lists all those of each target that has them in another
// order.
void write_reordered(const ecs::Pairs& pairs, std::span<const Edge> edges, Writer& out) {
  Vector<std::uint32_t> position_of;
  Vector<PairSlot> reordered;
  if (!position_of.resize(pairs.extent())) return out.fail(Fault::kOutOfMemory);
  for (std::uint32_t position = 0; position < edges.size(); ++position) {
    const auto [source, target] = edges[position];
    const PairSlot first = pairs.find(source, target);
    position_of[first] = position;
    if (first != pairs.first_to(target) || sources_ascend(pairs, first)) continue;
    for (PairSlot slot = first; slot != ecs::kNoPair; slot = pairs.next_to(slot)) {
      if (!reordered.push(slot)) return out.fail(Fault::kOutOfMemory);
    }
  }
  out.varint(reordered.size());
  std::uint32_t previous = 0;
  for (const PairSlot slot : reordered)
    out.step(std::exchange(previous, position_of[slot]), position_of[slot]);
}

// Enough for most worlds, so that their columns are copied just once.
std::uint64_t likely_size(ecs::World& world, const Layout& layout) {
  std::uint64_t size = 0;
  for (const PartLayout& part : layout.parts) {
    if (part.component == kNoId) continue;
    const ecs::Component& component = world.component(part.component);
    const std::uint64_t members = component.members.count();
    size += (members / 4) + (component.pairs.count() * 3);
    for (const ColumnLayout& column : layout.columns_of(part)) size += members * column.row_bytes;
  }
  return size;
}

}  // namespace

void save(ecs::World& world, const Layout& layout, Writer& out) {
  write_ids(world.entities(), out);
  out.expect(std::min<std::uint64_t>(likely_size(world, layout), kMaxMessageBytes - out.written().size()));
  IdSet members;
  Vector<Edge> edges;
  for (std::uint32_t index = 0; index < layout.parts.size(); ++index) {
    const PartLayout& part = layout.parts[index];
    if (part.component == kNoId) continue;
    const ecs::Component& component = world.component(part.component);
    members.clear();
    members.add_all(component.members);
    if (members.empty()) continue;
    out.varint(index + 1);
    if (part.is_relation != 0) {
      if (!list_edges(component, edges)) return out.fail(Fault::kOutOfMemory);
      write_pairs(members, edges, out);
      write_reordered(component.pairs, edges, out);
      continue;
    }
    members.write(out);
    for (const ColumnLayout& column : layout.columns_of(part)) {
      write_rows(members, component.columns.data(column.column), column.row_bytes, out);
    }
  }
  out.varint(0);
}

bool list_edges(const ecs::Component& relation, Vector<Edge>& edges) {
  edges.clear();
  if (!edges.reserve(relation.pairs.count())) return false;
  relation.members.for_each_group([&](std::uint32_t group) {
    ecs::for_each_id(relation.members.group(group), group, [&](Id source) {
      relation.pairs.for_each_target(source, [&](Id target) { edges.push_reserved({source, target}); });
    });
  });
  return true;
}

void write_pairs(const IdSet& sources, std::span<const Edge> edges, Writer& out) {
  sources.write(out);
  Id previous = 0;
  sources.for_each([&](Id source) {
    while (!edges.empty() && edges[0].source < source) edges = edges.subspan(1);
    const auto own = take_edges_of(source, edges);
    out.varint(own.size());
    for (const Edge& edge : own) out.step(std::exchange(previous, edge.target), edge.target);
  });
}

void write_stamps(std::span<const std::uint32_t> stamps, Writer& out) {
  while (!stamps.empty()) {
    std::size_t count = 1;
    while (count < stamps.size() && stamps[count] == stamps[0]) ++count;
    out.varint((std::uint64_t{stamps[0]} * 2) + (count > 1 ? 1 : 0));
    if (count > 1) out.varint(count - 2);
    stamps = stamps.subspan(count);
  }
}

void write_rows(const IdSet& ids, const std::byte* column, std::uint32_t row_bytes, Writer& out) {
  std::byte* rows = out.append(std::uint64_t{ids.size()} * row_bytes);
  if (rows == nullptr) return;
  for (const auto [first, end] : ids.runs()) {
    const std::size_t bytes = std::size_t{end - first} * row_bytes;
    copy_rows(rows, column + (std::size_t{first} * row_bytes), bytes);
    rows += bytes;
  }
}

}  // namespace parvi::snapshot
