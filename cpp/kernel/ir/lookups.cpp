#include "kernel/ir/lookups.hpp"

#include <bit>
#include <cstddef>

#include "jobs/routine.hpp"
#include "kernel/ir/quad.hpp"

namespace parvi::kernel {
namespace {

constexpr std::uint32_t kRegisterBytes = 16;

// Takes four elements of 1, 2 or 4 bytes from a table that fits in a register, and puts them side by side.
Reg pick(Code& code, Reg table, Reg offsets, std::uint32_t bytes) {
  Words lanes{};
  Words steps{};
  for (std::uint32_t at = 0; at < 4 * bytes; ++at) {
    lanes[at / 4] |= (at / bytes * 4) << (at % 4 * 8);
    steps[at / 4] |= (at % bytes) << (at % 4 * 8);
  }
  return code.op(Opcode::kSwizzle, table,
                 code.op(Opcode::kOr, code.shuffle_bytes(offsets, lanes), code.constant(steps)));
}

}  // namespace

Reg Lookups::length(std::uint32_t field) const {
  if (fields_[field].kind == FieldKind::kTable) return code_.scalar(fields_[field].position);
  // The columns of a component have one length, so lookups of one entity can share their checks.
  const auto is_column = [](const Field& other) { return other.kind <= FieldKind::kColumnCopy; };
  if (is_column(fields_[field])) {
    const std::uint32_t slot = fields_[field].slot;
    field = 0;
    while (!is_column(fields_[field]) || fields_[field].slot != slot) ++field;
  }
  const Reg context = parameter(code_, Parameter::kContext);
  const Reg lengths = code_.load(Opcode::kI32Load, context, offsetof(Routine::Context, lengths));
  return code_.load(Opcode::kI32Load, lengths, field * sizeof(std::uint32_t));
}

Reg Lookups::to_index(const Value& number) const {
  if (number.range.is_within({-0x1p31, 0x1p32 - 1})) return number.whole;
  const Value wide = convert(code_, number, Element::kF64);
  // This sum has the number in its low word, and the high word of 2^52, if it is from 0 up to 2^32.
  const Value sums = each_part(wide, [&](std::uint32_t half) { return wide.part(code_, half) + 0x1p52; });
  const Value is_whole = each_part(wide, [&](std::uint32_t half) {
    const Floats x = wide.part(code_, half);
    return x.with(x.equals(sums.part(code_, half) - 0x1p52));
  });
  const Reg is_small = code_.op(Opcode::kI32x4Eq, high_words(code_, sums.regs), code_.splat(0x43300000U));
  const Reg is_index = code_.op(Opcode::kAnd, is_small, low_words(code_, is_whole.regs));
  return code_.op(Opcode::kOr, low_words(code_, sums.regs), code_.op(Opcode::kNot, is_index));
}

Reg Lookups::is_inside(std::uint32_t field, Reg rows) const {
  return code_.op(Opcode::kI32x4Below, rows, code_.op(Opcode::kI32x4Splat, length(field)));
}

Value Lookups::is_row(std::uint32_t field, const Value& row) const {
  const Field& own = fields_[field];
  if (own.kind == FieldKind::kTable && row.range.is_within({0, own.position - 1.0})) {
    return condition(code_.splat(~0U));
  }
  return condition(is_inside(field, to_index(row)));
}

Value Lookups::gather(std::uint32_t field, const Value& row, std::uint32_t element, bool is_uniform) const {
  return read(field, to_index(row), is_row(field, row).regs[0], element, is_uniform);
}

Value Lookups::has_bit(std::uint32_t field, const Value& bit, bool is_uniform) const {
  const Reg index = to_index(bit);
  const Reg rows = code_.shift(Opcode::kI32x4ShrUnsigned, index, 3);
  const Reg is_valid = is_inside(field, rows);
  // An index of 0x80 or more makes the swizzle give zero.
  const Reg places =
      code_.op(Opcode::kOr, code_.op(Opcode::kAnd, index, code_.splat(7)), code_.splat(0x80808000U));
  const Reg wanted = code_.op(Opcode::kSwizzle, code_.constant({0x08040201U, 0x80402010U}), places);
  const Reg found = code_.op(Opcode::kAnd, read(field, rows, is_valid, 0, is_uniform).whole, wanted);
  return condition(code_.op(Opcode::kAnd, code_.op(Opcode::kI32x4Eq, found, wanted), is_valid));
}

Value Lookups::broadcast(std::uint32_t field, Reg row, std::uint32_t element) const {
  const Field& own = fields_[field];
  const std::uint32_t bytes = element_bytes(own.element);
  const Reg offset = code_.op(Opcode::kI32Mul, row, code_.scalar(own.stride));
  const Reg address = code_.op(Opcode::kI32Add, base_of(code_, fields_, field), offset);
  const Reg all = code_.load(Opcode::kLoad8Splat + std::countr_zero(bytes), address, element * bytes);
  return from_bytes(code_, own.element, {all, all});
}

Value Lookups::read(std::uint32_t field, Reg rows, Reg is_valid, std::uint32_t element,
                    bool is_uniform) const {
  const Field& own = fields_[field];
  const std::uint32_t bytes = element_bytes(own.element);
  const Reg base = base_of(code_, fields_, field);
  if (is_uniform) {
    const Reg row = code_.lane(rows, 0);
    const Reg safe =
        code_.op(Opcode::kSelect, row, code_.scalar(0), code_.op(Opcode::kI32Below, row, length(field)));
    return broadcast(field, safe, element);
  }
  const Reg safe = code_.op(Opcode::kAnd, rows, is_valid);
  const Reg offsets = std::has_single_bit(own.stride)
                          ? code_.shift(Opcode::kI32x4Shl, safe, std::countr_zero(own.stride))
                          : code_.op(Opcode::kI32x4Mul, safe, code_.splat(own.stride));
  const bool is_table = own.kind == FieldKind::kTable;
  // A load from an aligned address cannot run past the end of the memory.
  if (is_table && own.width == 1 && own.position <= kRegisterBytes / own.stride && bytes <= 4 &&
      own.slot % kRegisterBytes == 0) {
    return from_bytes(code_, own.element, {pick(code_, code_.load(Opcode::kLoad, base, 0), offsets, bytes)});
  }
  std::array<Place, 4> places{};
  for (std::uint32_t lane = 0; lane < places.size(); ++lane) {
    const Reg offset = code_.lane(offsets, lane);
    // A table's address is a constant, which the load itself can add.
    places[lane] = is_table ? Place{offset, own.slot + (element * bytes)}
                            : Place{code_.op(Opcode::kI32Add, base, offset), element * bytes};
  }
  return from_bytes(code_, own.element, load_each(code_, own.element, places));
}

}  // namespace parvi::kernel
