// The program of `npm test -- fuzz`. Its first argument is the folder of the corpus.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include "snapshot/fuzz_target.hpp"

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  int number = 0;
  for (const auto& seed : parvi::snapshot::fuzz_seeds()) {
    if (*count < 2) break;
    std::ofstream file(std::string((*arguments)[1]) + "/seed-" + std::to_string(number++), std::ios::binary);
    file.write(reinterpret_cast<const char*>(seed.data()), static_cast<std::streamsize>(seed.size()));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
  const char* finding = parvi::snapshot::fuzz({data, size}).finding;
  if (*finding == '\0') return 0;
  std::fprintf(stderr, "%s\n", finding);
  std::abort();
}
