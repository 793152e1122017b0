#include "kernel/ir/regions.hpp"

namespace parvi::kernel {
namespace {

// About the instructions that a processor runs in the time of one mispredicted branch.
constexpr std::uint32_t kWorthSkipping = 36;

}  // namespace

Reg Regions::mask_of(std::uint32_t region) {
  return region == Flow::kNoRegion ? code_.splat(~0U) : get(region).regs[0];
}

Reg Regions::any_lane(std::uint32_t region) { return code_.op(Opcode::kAnyTrue, mask_of(region)); }

void Regions::declare(std::uint32_t node, const Value& initial) {
  states_[node].variable = ValueVariable(code_, Element{nodes_[node].b}, initial);
}

void Regions::set(std::uint32_t node, const Value& value) {
  const std::uint32_t variable = nodes_[node].b;
  states_[variable].variable.set(
      code_, flow_[node].needs_mask ? select(code_, mask_at(node), value, get(variable)) : value);
}

void Regions::enter(std::uint32_t region, Reg mask) {
  states_[region] = {.variable = ValueVariable(code_, Element::kBool, condition(mask))};
  innermost_ = region;
}

void Regions::begin_block(std::uint32_t node) {
  enter(node, mask_at(node));
  // Only the outermost region is sure to lose no lanes but through its own exits.
  const bool may_empty = flow_[node].splits_lanes || flow_[node].region != Flow::kNoRegion;
  if (may_empty && flow_.cost(node, node) > kWorthSkipping) states_[node].outer = code_.open(Opcode::kBlock);
}

void Regions::begin_if(std::uint32_t node, Reg condition) {
  enter(node, code_.op(Opcode::kAnd, mask_at(node), condition));
  states_[node].reg = condition;
  // An item of a search is nearly always for some lane.
  const std::uint32_t worth =
      nodes_[nodes_[node].a].op == Op::kIsFound ? Flow::kLoopCost - 1 : kWorthSkipping;
  if (nodes_[node].b == kIsRare || flow_.cost(node, node) > worth)
    states_[node].outer = code_.open(Opcode::kIf, any_lane(node));
}

void Regions::begin_else(std::uint32_t node) {
  const Reg condition = states_[innermost_].reg;
  close();
  begin_if(node, code_.op(Opcode::kNot, condition));
}

void Regions::begin_loop(std::uint32_t node) {
  enter(node, mask_at(node));
  states_[node].outer = code_.open(Opcode::kBlock);
  open_loop(node);
  // It may be entered with no lane, and must end then too.
  states_[node].has_lost_lanes = true;
}

void Regions::begin_each(std::uint32_t node, Reg first, Reg end) {
  enter(node, mask_at(node));
  State& state = states_[node];
  state.cursor = code_.variable(false);
  state.end = end;
  code_.set(state.cursor, first);
  state.outer = code_.open(Opcode::kBlock);
  code_.branch(state.outer, code_.op(Opcode::kI32NotBelow, first, end));
  open_loop(node);
  state.reg = code_.get(state.cursor);
}

void Regions::open_loop(std::uint32_t region) {
  for (std::uint32_t index = region; index < flow_[region].end; ++index) {
    const Node& node = nodes_[index];
    if (node.op == Op::kSet && node.b < region) states_[node.b].variable.forget();
    if (node.op != Op::kExit) continue;
    for (std::uint32_t at = region; at != Flow::kNoRegion && at >= node.a; at = flow_[at].region) {
      states_[at].variable.forget();
    }
  }
  states_[region].loop = code_.open(Opcode::kLoop);
}

void Regions::close() {
  const State& state = states_[innermost_];
  if (nodes_[innermost_].op == Op::kEach || nodes_[innermost_].op == Op::kSearch) {
    if (state.has_lost_lanes) code_.branch(state.outer, code_.op(Opcode::kI32IsZero, any_lane(innermost_)));
    const Reg next = code_.op(Opcode::kI32Add, state.reg, code_.scalar(sizeof(std::uint32_t)));
    code_.set(state.cursor, next);
    code_.branch(state.loop, code_.op(Opcode::kI32Below, next, state.end));
  } else if (nodes_[innermost_].op == Op::kLoop) {
    code_.branch(state.loop, state.has_lost_lanes ? any_lane(innermost_) : Reg::kNone);
  }
  if (state.loop != Scope::kFunction) code_.close();
  if (state.batches != Scope::kFunction) end_batch(innermost_);
  if (state.outer != Scope::kFunction) code_.close();
  innermost_ = flow_[innermost_].region;
}

void Regions::end(std::uint32_t node) {
  close();
  skip_rest_if_empty(node);
}

void Regions::exit(std::uint32_t node) {
  const Reg leaving = mask_at(node);
  for (std::uint32_t at = innermost_; at != Flow::kNoRegion && at >= nodes_[node].a; at = flow_[at].region) {
    states_[at].variable.set(code_, condition(code_.op(Opcode::kAndNot, mask_of(at), leaving)));
    states_[at].has_lost_lanes = true;
  }
}

// A loop must make this test anyway, so it may as well make it early.
void Regions::skip_rest_if_empty(std::uint32_t node) {
  if (innermost_ == Flow::kNoRegion) return;
  State& state = states_[innermost_];
  if (!state.has_lost_lanes || state.outer == Scope::kFunction) return;
  const bool is_first_test = nodes_[innermost_].op == Op::kLoop && state.reg == Reg::kNone;
  if (!is_first_test && flow_.cost(node, innermost_) <= kWorthSkipping) return;
  const Reg is_empty = code_.op(Opcode::kI32IsZero, any_lane(innermost_));
  if (is_first_test) state.reg = is_empty;
  code_.branch(state.outer, is_empty);
  state.has_lost_lanes = false;
}

}  // namespace parvi::kernel
