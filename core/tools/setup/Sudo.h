#pragma once

#include <string>
#include <vector>

namespace countersign::setup {

/// Runs commands of this program as root.
class Sudo {
public:
    /// Throws Error if there is no sudo.
    Sudo();
    Sudo(const Sudo&) = delete;
    Sudo& operator=(const Sudo&) = delete;
    /// Has sudo forget the password, or an agent that is started in this terminal next could become root without it.
    ~Sudo();

    /// The command shares this process's output. Others can see its arguments and sudo logs them, so a secret goes in
    /// `input`. Returns the exit status.
    [[nodiscard]] int run(const std::vector<std::string>& arguments, const std::string& input = {}) const;

private:
    std::string m_program;
};

} // namespace countersign::setup
