#include "kernel/program.hpp"

#include <utility>

#include "kernel/compile.hpp"
#include "kernel/lower.hpp"

namespace parvi::kernel {
namespace {

Program* first_program = nullptr;

}  // namespace

Owned<Program> Program::create(const Graph& graph) {
  std::uint32_t slot = platform::first_free_slot();
  Program** link = &first_program;
  for (; *link != nullptr && (*link)->slot_ == slot; link = &(*link)->next_) ++slot;

  Vector<Op> reductions;
  for (const Node& node : graph.nodes) {
    if (is_reduction(node.op) && !reductions.push(node.op)) return nullptr;
  }
  Vector<std::byte> module = compile(graph, slot);
  if (module.empty()) return nullptr;
  const auto field_count = static_cast<std::uint32_t>(graph.fields.size());
  Owned<Program> program(heap_new<Program>(slot, std::move(module), std::move(reductions), field_count));
  if (program != nullptr) program->next_ = std::exchange(*link, program.get());
  return program;
}

Program::Program(std::uintptr_t slot, Vector<std::byte> module, Vector<Op> reductions,
                 std::uint32_t field_count)
    : slot_(slot),
      field_count_(field_count),
      module_(std::move(module)),
      reductions_(std::move(reductions)),
      routine_({module_.data(), module_.size()}, slot) {}

Program::~Program() {
  Program** link = &first_program;
  while (*link != nullptr && *link != this) link = &(*link)->next_;
  if (*link == this) *link = next_;
}

}  // namespace parvi::kernel
