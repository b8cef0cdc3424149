#pragma once

#include "doctor/Surroundings.h"
#include "os/Files.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"

#include <unistd.h>

namespace countersign::test {

/// A home and a project in it, made for one test, so that none ever searches the real ones.
struct Household {
    os::TemporaryDirectory folder{"countersign-doctor"};
    std::filesystem::path home = std::filesystem::canonical(folder.path()) / "home";
    std::filesystem::path project = home / "work/project";
    doctor::Environment environment{{"HOME", home}};

    Household() { std::filesystem::create_directories(project); }

    /// Relative to the project, or with `~/` to the home.
    std::filesystem::path write(const std::string& name, std::string_view text) const
    {
        auto file = (name.starts_with("~/") ? home / name.substr(2) : project / name).lexically_normal();
        std::filesystem::create_directories(file.parent_path());
        os::writeFile(file, text);
        return file;
    }

    [[nodiscard]] doctor::Surroundings surroundings() const { return {environment, home, {project}}; }
};

/// Root passes every test of access, so for the length of this object's life it acts as `nobody`.
class OrdinaryUser {
public:
    OrdinaryUser()
    {
        if (m_wasRoot && ::seteuid(os::findUser("nobody").value().id) != 0) {
            os::throwSystemError("cannot act as nobody");
        }
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;
    ~OrdinaryUser()
    {
        if (m_wasRoot && ::seteuid(0) != 0) {
            std::abort();
        }
    }

private:
    bool m_wasRoot = os::isRoot();
};

} // namespace countersign::test
