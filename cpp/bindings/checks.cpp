// A part of the engine that only tests load, so that apps do not ship it.

#include <emscripten/emscripten.h>

#include "ecs/world.hpp"

extern "C" EMSCRIPTEN_KEEPALIVE const char* checks_validate(const parvi::ecs::World* world) {
  return world->validate();
}
