// The part of Regions that searches a spatial index. spatial/exchange.hpp has the protocol.

#include <cstddef>

#include "kernel/ir/regions.hpp"
#include "spatial/exchange.hpp"

namespace parvi::kernel {
namespace {

using spatial::Batch;
using spatial::Exchange;
using spatial::Step;

constexpr std::uint32_t kIds = offsetof(Exchange, batch) + offsetof(Batch, ids);
constexpr std::uint32_t kEntries = offsetof(Exchange, batch) + offsetof(Batch, entries);
constexpr std::uint32_t kHalfBytes = 16;

}  // namespace

void Regions::begin_search(std::uint32_t node, Reg cursor, std::span<const Value> sphere) {
  for (std::uint32_t i = 0; i < sphere.size(); ++i) {
    const std::uint32_t offset =
        i + 1 == sphere.size() ? offsetof(spatial::Probes, radius) : i * sizeof(spatial::Probes::radius);
    code_.store(Opcode::kStore, cursor, offset, sphere[i].regs[0]);
    code_.store(Opcode::kStore, cursor, offset + kHalfBytes, sphere[i].regs[1]);
  }
  enter(node, mask_at(node));
  State& state = states_[node];
  const SearchGoal goal{nodes_[node].c};
  const bool is_nearest = goal != SearchGoal::kWithin;
  const Step first_nearest =
      goal == SearchGoal::kNearestOfAll ? Step::kFirstNearestOfAll : Step::kFirstNearest;
  const auto step = [&](Step which) { return code_.scalar(static_cast<std::uint32_t>(which)); };
  const Variable next_step = code_.variable(false);
  code_.set(next_step, step(is_nearest ? first_nearest : Step::kFirstWithin));
  state.exchange = cursor;
  state.outer = code_.open(Opcode::kBlock);

  open_loop(node);
  state.batches = state.loop;
  code_.store(Opcode::kI32Store, cursor, offsetof(Exchange, lanes),
              code_.op(Opcode::kI32x4Bitmask, mask_of(node)));
  const Reg size = code_.emit({.opcode = Opcode::kCallSearch, .operands = {cursor, code_.get(next_step)}});
  code_.set(next_step, step(is_nearest ? Step::kNextNearest : Step::kNextWithin));
  code_.branch(state.outer, code_.op(Opcode::kI32IsZero, size));

  const Reg first = code_.op(Opcode::kI32Add, cursor, code_.scalar(kIds));
  state.end =
      code_.op(Opcode::kI32Add, first, code_.op(Opcode::kI32Mul, size, code_.scalar(sizeof(ecs::Id))));
  state.cursor = code_.variable(false);
  code_.set(state.cursor, first);
  open_loop(node);
  state.reg = code_.get(state.cursor);
}

// A step changes the exchange, so these loads must stay where they are.
Reg Regions::read_exchange(std::uint32_t region, Opcode load, std::uint32_t offset) {
  return code_.emit({.opcode = load, .operands = {states_[region].exchange}, .immediate = {offset}});
}

void Regions::end_batch(std::uint32_t region) {
  code_.branch(states_[region].batches,
               read_exchange(region, Opcode::kI32Load, offsetof(Exchange, has_more)));
  code_.close();
}

Reg Regions::lanes_of_item(std::uint32_t region) {
  const Reg bits = code_.constant({1, 2, 4, 8});
  const Reg entry = code_.load(Opcode::kLoad8Splat + 2, cursor(region), kEntries - kIds);
  return code_.op(Opcode::kI32x4Eq, code_.op(Opcode::kAnd, entry, bits), bits);
}

Reg Regions::slot_of_item(std::uint32_t region) {
  return code_.shift(Opcode::kI32ShrUnsigned, code_.load(Opcode::kI32Load, cursor(region), kEntries - kIds),
                     Batch::kLaneBits);
}

// The cursor ignores the lanes that the item is not for.
void Regions::accept(std::uint32_t region, Reg condition) {
  code_.store(Opcode::kI32Store, cursor(region), offsetof(Exchange, accepted) - kIds,
              code_.op(Opcode::kI32x4Bitmask, condition));
}

Reg Regions::nearest(std::uint32_t region) {
  return read_exchange(region, Opcode::kLoad, offsetof(Exchange, nearest));
}

}  // namespace parvi::kernel
