#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

// The intermediate form that both front ends hand to the compiler: what one entity does, as a list of nodes.
// js/core/engine/kernel/builder.ts writes it, and has checked it.
//
// A value is a boolean, an f32 or an f64. An integer is an f64, as in JavaScript: the compiler follows its
// range, and uses integer instructions wherever they give the same result.
namespace parvi::kernel {

// How a value is stored.
// @shared
enum class Element : std::uint32_t { kF32, kF64, kBool, kI8, kU8, kU8Clamped, kI16, kU16, kI32, kU32 };

inline constexpr std::uint32_t kMaxWidth = 16;

// What a field's rows are. `slot` and `position` are those of the Field.
// @shared
enum class FieldKind : std::uint32_t {
  // Column `position` of the component in `slot`. A particle's fields are of this kind too.
  kColumn,
  // A copy of that column from before the run.
  kColumnCopy,
  // A byte for each id, which belongs to the job.
  kFlags,
  // `position` rows at the address `slot`.
  kTable,
  // Bitsets, as bytes: the members of the component in `slot`, and the living ids.
  kMembers,
  kAlive,
  kGenerations,
  // For each source, its first target in the relation in `slot`, or -1.
  kFirstTargets,
  // The ids that match the query in `slot`, in ascending order.
  kMatches,
  // No array, but the cursor of the search numbered `position`. The uniform `slot` is the address of its
  // index.
  kSearch,
  // A program with searches reads columns in its own rows, and in those of what its first index gives, and it
  // stores to its own rows. The job may put each of these in another order: see SortedCopies.
  kOwnRows,
  kNeighbours,
  kResults,
};

// An array that a program reads or writes.
struct Field {
  Element element;
  // Elements in a row. Above 1, each has four bytes.
  std::uint32_t width;
  // Bytes from one row to the next.
  std::uint32_t stride;
  FieldKind kind = FieldKind::kColumn;
  std::uint32_t slot = 0;
  std::uint32_t position = 0;
};

// Unless a comment says otherwise, a, b and c are earlier nodes, and numbers among them are of one type.
// A node may be used only inside the region that it stands in. Variables carry values out.
// @shared KernelOp
enum class Op : std::uint32_t {
  // a and b are the low and high half of an f64, and c is kF32, kF64 or kBool.
  kConstant,
  // The a-th uniform, as an f64.
  kUniform,
  // The row's own number.
  kRow,
  // Element b of the row's own field a, as it was before any store.
  kLoad,
  // The id that the enclosing kEach or kSearch node a has reached.
  kItem,
  // Whether the item of the enclosing kSearch node a is in this row's sphere.
  kIsFound,
  // After the end of the kSearch node a: the nearest id that was accepted, or -1.
  kNearest,
  // The value of the kVariable node a.
  kGet,

  // Element c of row a of field b. Where kIsRow does not hold it is some value of the element's type.
  // c may have kKnownRow added.
  kGather,
  // Whether a is a whole number from 0 up to the length of field b.
  kIsRow,
  // Whether bit a of the bitset field b is set. False for any number that is not in it.
  kHasBit,
  // What a would read as once stored in element type b.
  kConvert,

  kNot,
  kNegate,
  kAbs,
  kSqrt,
  kFloor,
  kCeil,
  kTrunc,
  kRound,
  kSign,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kExp,
  kExpm1,
  kLog,
  kLog2,
  kLog10,
  kLog1p,
  kCbrt,
  // This and the six bit operations take numbers of any type, as JavaScript's do, and give an f64.
  kClz32,

  kBitAnd,
  kBitOr,
  kBitXor,
  kShiftLeft,
  kShiftRight,
  kShiftRightUnsigned,
  kImul,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMin,
  kMax,
  // JavaScript's %.
  kRemainder,
  kPow,
  kAtan2,
  kHypot,
  // An f32 in [0, 1), from the row, the seed a and the number of the draw, b.
  kRandom,

  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kAnd,
  kOr,
  kXor,

  // b where condition a holds, and otherwise c.
  kSelect,

  // A variable of element type b that starts as a, and an assignment of a to the variable b. Both values have
  // been converted.
  kVariable,
  kSet,

  // Regions, each of which a kEnd closes. kElse closes a kIf on condition a, and opens its other arm. A kLoop
  // repeats until it is left. A kEach repeats for each row of field a.
  kBlock,
  kLoop,
  kEach,
  // Repeats for what the index of field a has in a sphere, and for other entities: see kIsFound. The b
  // kArgument nodes just before it are the centre and the radius, as f64. c is a SearchGoal.
  kSearch,
  kIf,
  kElse,
  kEnd,
  // Goes on after the end of the enclosing region a.
  kExit,
  // In the search for the nearest b, says whether the item will do: the condition a.
  kAccept,

  // Logs a command of site a. Its arguments are the a of the b kArgument nodes just before it.
  kArgument,
  kCommand,

  // The rest stand outside all regions, and take effect when the row's program has ended.

  // Writes a, which has been converted, to element c of the row's own field b. The stores of one field stand
  // together, one for each element, in order.
  kStore,
  // Reductions of the f64 a, which are numbered in the order that they stand in.
  kSum,
  kLeast,
  kGreatest,
};

// A search for the nearest may skip any entity that is not the answer. With kNearestOfAll, its kAccept is
// always true.
// @shared
enum class SearchGoal : std::uint32_t { kWithin, kNearestAccepted, kNearestOfAll };

// As the b of a kIf, says that it hardly ever runs. It is then always skipped by a branch.
// @shared
inline constexpr std::uint32_t kIsRare = 1;

// Marks a kGather of a kItem that is sure to be a row of the field.
// @shared
inline constexpr std::uint32_t kKnownRow = 1U << 8U;

struct Node {
  Op op;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

// @shared
enum class CommandKind : std::uint32_t {
  // These four are applied first. Each has one component.
  kAdd,
  kRemove,
  kSet,
  kIncrement,
  kSpawn,
  kDestroy,
  // A row for the list numbered `Site::list`.
  kCollect,
  // The row has met the error numbered `Site::list`.
  kFault,
};

// A place in a program that logs commands. Its first argument is the entity to change, unless `is_on_self`.
struct Site {
  CommandKind kind;
  std::uint32_t is_on_self;
  std::uint32_t list;
  // Its range of Program::arguments, and that of Program::components.
  std::uint32_t first_argument;
  std::uint32_t argument_count;
  std::uint32_t first_component;
  std::uint32_t component_count;
};

// @shared
inline constexpr std::uint32_t kNoField = ~std::uint32_t{0};

struct Argument {
  // How it is logged: kF32, kF64, or kI32, which also holds a boolean.
  Element type;
  // The column and the element of its row that the value goes to, or kNoField.
  std::uint32_t field;
  std::uint32_t element;
};

// As words, a program is this and then its five lists, in the order of their counts.
struct ProgramHeader {
  std::uint32_t field_count;
  std::uint32_t site_count;
  std::uint32_t argument_count;
  std::uint32_t component_count;
  std::uint32_t node_count;
};

struct Program {
  std::span<const Field> fields{};
  std::span<const Site> sites{};
  std::span<const Argument> arguments{};
  // The slots of the components that sites add or change.
  std::span<const std::uint32_t> components{};
  std::span<const Node> nodes{};
};

[[nodiscard]] inline bool has_searches(const Program& program) {
  return std::ranges::count(program.fields, FieldKind::kSearch, &Field::kind) > 0;
}

[[nodiscard]] inline bool is_reduction(Op op) { return op >= Op::kSum; }

}  // namespace parvi::kernel
