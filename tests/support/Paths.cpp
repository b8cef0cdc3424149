#include "support/Paths.h"

#include "os/Process.h"
#include "postgres/Programs.h"

namespace countersign::test {

std::filesystem::path sourcePath(const std::filesystem::path& relative)
{
    // A link that CMake makes. With no path compiled in, one checkout's objects serve another from ccache.
    return std::filesystem::canonical(os::thisProgram().parent_path() / "source") / relative;
}

std::filesystem::path builtProgram(const std::string& name)
{
    return os::thisProgram().parent_path().parent_path() / "bin" / name;
}

std::filesystem::path postgresProgram(const std::string& name)
{
    return postgres::programFolder() / name;
}

} // namespace countersign::test
