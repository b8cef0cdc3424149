#include "os/Files.h"
#include "targets/Property.h"
#include "targets/Target.h"

#include <iostream>

namespace {

using namespace countersign;
namespace fs = std::filesystem;

/// Returns whether the target's properties hold for the file. Its folder may also say what must become of it: were the
/// seeds refused, the fuzzer would start with nothing that gets past the parsers' first checks.
bool replay(fuzz::Target target, const fs::path& file)
{
    try {
        const bool isAccepted = target(os::readFile(file));
        const fs::path folder = file.parent_path().filename();
        fuzz::require(isAccepted || folder != "seeds", "it is accepted");
        fuzz::require(!isAccepted || folder != "refused", "it is refused");
        return true;
    } catch (const std::exception& error) {
        std::cerr << file.string() << ": " << error.what() << '\n';
        return false;
    }
}

bool replayAll(const fs::path& folder)
{
    const fuzz::Target target = fuzz::targetNamed(folder.filename().string());
    std::size_t count = 0;
    std::size_t failures = 0;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path().parent_path() != folder) {
            ++count;
            failures += replay(target, entry.path()) ? 0U : 1U;
        }
    }
    std::cout << count << " inputs, " << failures << " failed\n";
    return count > 0 && failures == 0;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::cerr << "Usage: fuzz-replay tests/fuzz/inputs/TARGET\n";
        return 2;
    }
    try {
        return replayAll(argv[1]) ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
