#include "targets/Target.h"

#include <map>
#include <stdexcept>
#include <string>

namespace countersign::fuzz {

Target targetNamed(std::string_view name)
{
    const std::map<std::string_view, Target> targets{{"wire", checkWire},
                                                     {"scram", checkScram},
                                                     {"control", checkControl},
                                                     {"sshsig", checkSshsig},
                                                     {"signers", checkSigners}};
    if (!targets.contains(name)) {
        throw std::invalid_argument("there is no fuzz target named '" + std::string(name) + "'");
    }
    return targets.at(name);
}

} // namespace countersign::fuzz
