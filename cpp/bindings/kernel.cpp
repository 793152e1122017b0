// Plain exports, so that the build can ship them with parvi/kernel and leave them out of the core.

#include <emscripten/emscripten.h>

#include <cstdint>

#include "kernel/sweep.hpp"

using parvi::ThreadPool;
using parvi::kernel::Column;
using parvi::kernel::Field;
using parvi::kernel::Node;
using parvi::kernel::Program;
using parvi::kernel::Sweep;
using std::uint32_t;

extern "C" {

// Room for the lists that the calls below take.
EMSCRIPTEN_KEEPALIVE void* kernel_allocate(uint32_t bytes) { return parvi::heap_allocate(bytes); }

EMSCRIPTEN_KEEPALIVE void kernel_release(void* block) { parvi::heap_release(block); }

// The nodes follow the fields.
EMSCRIPTEN_KEEPALIVE Program* kernel_compile(const Field* fields, uint32_t field_count, uint32_t node_count) {
  const auto* nodes = reinterpret_cast<const Node*>(fields + field_count);
  return Program::create({.fields = {fields, field_count}, .nodes = {nodes, node_count}}).release();
}

EMSCRIPTEN_KEEPALIVE parvi::Routine* kernel_routine(Program* program) { return &program->routine(); }

EMSCRIPTEN_KEEPALIVE bool kernel_admit(Program* program) { return program->routine().admit(); }

// A pending particle step may be running it.
EMSCRIPTEN_KEEPALIVE void kernel_delete(Program* program) {
  ThreadPool::shared().finish();
  parvi::heap_delete(program);
}

EMSCRIPTEN_KEEPALIVE Sweep* kernel_create_sweep(parvi::ecs::World* world, uint32_t query,
                                                const Column* columns, uint32_t column_count,
                                                uint32_t value_count) {
  return Sweep::create(*world, query, {columns, column_count}, value_count).release();
}

EMSCRIPTEN_KEEPALIVE void kernel_delete_sweep(Sweep* sweep) { parvi::heap_delete(sweep); }

EMSCRIPTEN_KEEPALIVE double* kernel_values(Sweep* sweep) { return sweep->values(); }

EMSCRIPTEN_KEEPALIVE bool kernel_run(Sweep* sweep, Program* program, uint32_t threads) {
  return sweep->run(*program, ThreadPool::shared(), threads);
}

EMSCRIPTEN_KEEPALIVE uint32_t kernel_list_flagged(Sweep* sweep, uint32_t flag) {
  return sweep->list_flagged(flag);
}

EMSCRIPTEN_KEEPALIVE void kernel_mark_changed(Sweep* sweep, uint32_t flag, uint32_t component) {
  sweep->mark_flagged_as_changed(flag, component);
}
}
