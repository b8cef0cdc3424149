#include "targets/Target.h"

#include <cstdint>
#include <span>

namespace {

countersign::fuzz::Target chosenTarget = nullptr;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks these up.

/// Takes the target from `--target=NAME`. libFuzzer leaves options with two dashes alone.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    constexpr std::string_view option = "--target=";
    std::string_view name;
    for (const std::string_view argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
        if (argument.starts_with(option)) {
            name = argument.substr(option.size());
        }
    }
    chosenTarget = countersign::fuzz::targetNamed(name);
    return 0;
}

/// An exception ends the process, which libFuzzer reports as a crash.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    chosenTarget({reinterpret_cast<const char*>(data), size});
    return 0;
}

// NOLINTEND(readability-identifier-naming)
